"""A lane that the user wrote as one block of YAML."""

from core.config.lanes import LaneConfig
from core.report import Finding
from core.state import transaction
from facts.ledger import Ledger
from facts.passages import Passage
from facts.source import Source, once_a_source
from lanes.job import Job
from lanes.pointing import widen
from lanes.sought import NEARBY, WHOLE, Sought
from lanes.statements import StatementLane, is_broken_off, is_long_talk, stands_alone, subject_words, tidy

# A word such as "cost" is in dozens of a meeting's lines, and a short list beats a long one.
MOST_FROM_TALK = 5


class OwnLane(StatementLane):
    cutoff = NEARBY

    def __init__(self, name: str, settings: LaneConfig) -> None:
        self.name = name
        self.edition = " ".join((settings.find or "").split())
        self.find = (
            f"Find this in the text: {self.edition}\n"
            "Word each case as a plain statement that names its subject and can be read on its own."
        )
        self.question = settings.question or f"Is this a case of the following: {self.edition.rstrip('.')}?"
        self._sought = Sought(self.edition)
        self._scores = once_a_source(lambda source: self._sought.scores(source.lines))

    def gather(self, job: Job) -> None:
        db = job.run.db
        with transaction(db):
            last = db.execute("SELECT find FROM own_lanes WHERE name = ?", (self.name,)).fetchone()
            if not last or last["find"] != self.edition:
                ledger = Ledger(db, self.name)
                ledger.remove(ledger.files())
                db.execute("REPLACE INTO own_lanes (name, find) VALUES (?, ?)", (self.name, self.edition))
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
        said = {index: tidy(source.lines[index]) for index, score in enumerate(scores) if score >= NEARBY}
        size = {index: len(subject_words(text)) for index, text in said.items()}
        if not is_long_talk(source):
            return [index for index in said if size[index]]
        whole = [index for index, text in said.items() if size[index] > 2 and not is_broken_off(text)]
        whole.sort(key=lambda i: (scores[i], stands_alone(said[i]), min(size[i], 6)), reverse=True)
        return whole[:MOST_FROM_TALK]

    def finding(self, job: Job, passage: Passage, index: int, claim: str) -> Finding | None:
        source = passage.source
        claim = self.claim(passage, claim)
        evidence = job.cite(source, widen(source, index, "" if passage.picked else claim))
        doubtful = passage.picked and self._scores(source)[index] < WHOLE
        return Finding(claim=claim, evidence=[evidence], tentative=doubtful)
