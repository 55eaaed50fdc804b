"""Gets a checked gist for every part of some sources, storing each as it comes."""

from dataclasses import dataclass, field

from core.models.model import Model
from core.models.types import BadReply, ModelError, ModelUnavailable
from core.run import Run
from vault_ingest.ingest.asking import Answer, Question, choice, question
from vault_ingest.ingest.checking import Gist, check
from vault_ingest.ingest.entry import Entry
from vault_ingest.ingest.sentences import Part, parts_of

# In bytes. A small model sees only the best sentences of a part, so its parts are smaller.
SMALL_PART = 6000
LARGE_PART = 12_000
# A model with fewer parameters is small even before the bench has said so.
SMALL_BILLIONS = 2
# From this try on, a quote may stand for a summary, and a long source is filed though a few parts have none.
LAST_STRICT_TRY = 3


@dataclass
class Reading:
    entry: Entry
    parts: list[Part]
    # By the part's key.
    gists: dict[str, Gist]
    errors: list[ModelError] = field(default_factory=list)

    @property
    def is_last_try(self) -> bool:
        return self.entry.file.failures + 1 >= LAST_STRICT_TRY

    @property
    def is_cut_short(self) -> bool:
        """Whether an outage or the time budget, and not the source, left a part without a gist."""
        return any(isinstance(error, ModelUnavailable) for error in self.errors)


def summarise(run: Run, model: Model, entries: list[Entry]) -> list[Reading]:
    small = _is_small(run, model)
    # About two bytes of text a token of context leaves room for the instructions, the reply and a retry.
    size = SMALL_PART if small else min(LARGE_PART, max(600, (model.about.context - 1000) * 2))
    readings = [Reading(entry, parts_of(entry.sentences, size), _stored(run, entry)) for entry in entries]
    owed = [
        (reading, part) for reading in readings for part in reading.parts if part.key not in reading.gists
    ]
    for start in range(0, len(owed), model.batch):
        batch = owed[start : start + model.batch]
        if model.down or run.out_of_time():
            for reading, _ in batch:
                reading.errors.append(ModelUnavailable(model.down))
            continue
        questions = [question(reading.entry.source.title, part, small=small) for reading, part in batch]
        gists = _ask(model, questions)
        # Decoding is greedy, so the same question would fail the same way every night.
        stuck = [
            index
            for index, (reading, _) in enumerate(batch)
            if isinstance(gists[index], BadReply) and (small or reading.is_last_try)
        ]
        choices = [choice(questions[index].title, questions[index].part) for index in stuck]
        for index, gist in zip(stuck, _ask(model, choices), strict=True):
            gists[index] = gist
        for (reading, part), gist in zip(batch, gists, strict=True):
            if isinstance(gist, ModelError):
                reading.errors.append(gist)
                continue
            reading.gists[part.key] = gist
            run.db.execute(
                "INSERT OR REPLACE INTO ingest_parts (source, sha256, gist) VALUES (?, ?, ?)",
                (reading.entry.file.id, part.key, gist.model_dump_json()),
            )
    return readings


def _is_small(run: Run, model: Model) -> bool:
    """Unlike a lane, ingest gives a larger ungraded model the whole text: its answers are checked."""
    if model.capable:
        return False
    if (model.about.billions or SMALL_BILLIONS) < SMALL_BILLIONS:
        return True
    benched = "SELECT 1 FROM grades WHERE identity = ? AND worker IS NOT NULL"
    settings = run.config.models[model.name]
    return bool(
        settings.builtin or settings.grade or run.db.execute(benched, (model.about.identity,)).fetchone()
    )


def _stored(run: Run, entry: Entry) -> dict[str, Gist]:
    rows = run.db.execute("SELECT sha256, gist FROM ingest_parts WHERE source = ?", (entry.file.id,))
    return {row["sha256"]: Gist.model_validate_json(row["gist"]) for row in rows}


def _ask(model: Model, questions: list[Question]) -> list[Gist | ModelError]:
    gists: dict[int, Gist | ModelError] = {}

    def keep(index: int, answer: Answer) -> None:
        try:
            gists[index] = check(questions[index], answer, model.name)
        except ValueError as error:
            # Told what was wrong, a small model only says it again.
            if not questions[index].small:
                raise
            gists[index] = BadReply(f"{model.name} gave no usable reply: {error}")

    answers = model.ask([each.prompt for each in questions], Answer, keep)
    return [
        answer if isinstance(answer, ModelError) else gists[index] for index, answer in enumerate(answers)
    ]
