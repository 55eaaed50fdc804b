"""Gets a checked summary for every part of some sources, storing each as it comes."""

from dataclasses import dataclass, field

from core.models.model import Model
from core.models.types import ModelError, ModelUnavailable
from core.run import Run, log
from vault_ingest.ingest.checking import PartSummary, check
from vault_ingest.ingest.entry import Entry
from vault_ingest.ingest.prompts import Answer, prompt_for
from vault_ingest.ingest.sentences import Part, parts_of

# In bytes.
LONGEST_PART = 6000
# From this try on, a quote may stand for a summary, and a long source is filed though a few parts have none.
LAST_STRICT_TRY = 3


@dataclass
class SourceReading:
    entry: Entry
    parts: list[Part]
    # By the part's key.
    summaries: dict[str, PartSummary]
    errors: list[ModelError] = field(default_factory=list)

    @property
    def is_last_try(self) -> bool:
        return self.entry.file.failures + 1 >= LAST_STRICT_TRY

    @property
    def is_cut_short(self) -> bool:
        """Whether an outage or the time budget, and not the source, left a part without a summary."""
        return any(isinstance(error, ModelUnavailable) for error in self.errors)


def summarise(run: Run, model: Model, entries: list[Entry]) -> list[SourceReading]:
    # About two bytes of text a token of context leaves room for the instructions, the reply and a retry.
    size = min(LONGEST_PART, max(600, (model.about.context - 1000) * 2))
    readings = [
        SourceReading(entry, parts_of(entry.sentences, size), _stored(run, entry)) for entry in entries
    ]
    pending = [
        (reading, part) for reading in readings for part in reading.parts if part.key not in reading.summaries
    ]
    for start in range(0, len(pending), model.batch):
        batch = pending[start : start + model.batch]
        if model.down or run.out_of_time():
            for reading, _ in batch:
                reading.errors.append(ModelUnavailable(model.down))
            continue
        for (reading, part), summary in zip(batch, _ask(model, batch), strict=True):
            if isinstance(summary, ModelError):
                reading.errors.append(summary)
                continue
            for loss in summary.dropped:
                log.info("%s: left out %s", reading.entry.file.path.name, loss)
            reading.summaries[part.key] = summary
            run.db.execute(
                "INSERT OR REPLACE INTO ingest_parts (source, sha256, gist) VALUES (?, ?, ?)",
                (reading.entry.file.id, part.key, summary.model_dump_json()),
            )
    return readings


def _stored(run: Run, entry: Entry) -> dict[str, PartSummary]:
    rows = run.db.execute("SELECT sha256, gist FROM ingest_parts WHERE source = ?", (entry.file.id,))
    return {row["sha256"]: PartSummary.model_validate_json(row["gist"]) for row in rows}


def _ask(model: Model, batch: list[tuple[SourceReading, Part]]) -> list[PartSummary | ModelError]:
    summaries: dict[int, PartSummary] = {}

    def keep(index: int, answer: Answer) -> None:
        reading, part = batch[index]
        title = reading.entry.source.title
        summaries[index] = check(title, part, answer, model.name, is_last_try=reading.is_last_try)

    prompts = [prompt_for(reading.entry.source.title, part) for reading, part in batch]
    answers = model.ask(prompts, Answer, keep)
    return [
        answer if isinstance(answer, ModelError) else summaries[index] for index, answer in enumerate(answers)
    ]
