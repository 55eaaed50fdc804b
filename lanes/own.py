"""A lane that the user wrote as one block of YAML."""

from core.config.lanes import LaneConfig
from core.report import Finding
from core.state import transaction
from facts.ledger import Ledger
from facts.passages import Passage
from facts.source import Source
from lanes.job import Job
from lanes.pointing import widen
from lanes.sought import BARE, WHOLE, Sought
from lanes.statements import StatementLane, subject_words, tidy

# Of the lines in one source that have only a part of what is sought.
MOST_DOUBTFUL = 3


class OwnLane(StatementLane):
    cutoff = BARE

    def __init__(self, name: str, settings: LaneConfig) -> None:
        self.name = name
        self.edition = " ".join((settings.find or "").split())
        self.find = (
            f"Find this in the text: {self.edition}\n"
            "Word each case as a plain statement that names its subject and can be read on its own."
        )
        self.question = settings.question or f"Is this a case of the following: {self.edition.rstrip('.')}?"
        self._sought = Sought(self.edition)
        self._scored: tuple[Source | None, list[float]] = (None, [])

    def gather(self, job: Job) -> None:
        db = job.run.db
        with transaction(db):
            last = db.execute("SELECT find FROM own_lanes WHERE name = ?", (self.name,)).fetchone()
            if not last or last["find"] != self.edition:
                ledger = Ledger(db, self.name)
                ledger.remove(ledger.files())
                db.execute("REPLACE INTO own_lanes VALUES (?, ?)", (self.name, self.edition))
        job.fact("Looks for", "OK", self.edition)
        super().gather(job)
        if job.report.coverage and job.report.coverage.words_skipped:
            named = ", ".join(self._sought.words)
            job.fact(
                "Small worker", "INFO", f"it was shown only lines with these words or their like: {named}"
            )

    def rank(self, source: Source) -> list[float] | None:
        if not self._sought.words:
            return None
        return [score or self.unranked() for score in self._scores(source)]

    def picks(self, source: Source, scores: list[float]) -> list[int]:
        best = sorted((i for i, score in enumerate(scores) if score >= BARE), key=lambda i: -scores[i])
        telling = [index for index in best if len(subject_words(tidy(source.lines[index]))) > 1]
        whole = sum(scores[index] == WHOLE for index in telling)
        return telling[: max(whole, MOST_DOUBTFUL)]

    def finding(self, job: Job, passage: Passage, index: int, claim: str) -> Finding | None:
        source = passage.source
        claim = self.claim(passage, claim)
        evidence = job.cite(source, widen(source, index, "" if passage.picked else claim))
        doubtful = passage.picked and self._scores(source)[index] < WHOLE
        return Finding(claim=claim, evidence=[evidence], tentative=doubtful)

    def _scores(self, source: Source) -> list[float]:
        if source is not self._scored[0]:
            self._scored = (source, self._sought.scores(source.lines))
        return self._scored[1]
