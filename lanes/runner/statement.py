"""What a worker, or a source's own structure, says of one place. Code makes a finding of it."""

from dataclasses import dataclass, field

from pydantic import BaseModel

from facts.source import Source


class Fields(BaseModel):
    """One finding in a worker's reply: a task with its owner and deadline, or a claim."""

    owner: str | None = ""
    task: str = ""
    due: str | None = ""
    claim: str = ""

    @property
    def words(self) -> str:
        return self.task or self.claim


@dataclass
class Statement:
    source: Source
    # The index of the line that says it best.
    index: int
    # The claim, or the task without its owner.
    words: str
    kind: str = ""
    owner: str = ""
    # As the source has them: "by Friday".
    deadline: str = ""
    # The lines that the worker was shown. Whatever else is cited comes from these.
    window: range = range(0)
    # More lines to cite: those that the worker named, and where it is said again.
    others: list[int] = field(default_factory=list)
    # The later line that moved it, handed it on or called it off. In a mail thread that is another file's.
    changed_in: tuple[Source, int] | None = None
    # The ranker's probability, where it proposed the place.
    rank: float | None = None
    sure: bool = True
    # What was being discussed, where the words alone do not say.
    topic: str = ""
    # What code did to the worker's answer, for the report.
    remark: str = ""
    # No model had a part in it.
    by_code: bool = False
    # Why it is no finding after all. It is reported with this reason.
    dropped: str = ""
    # The task of another day that it carries over.
    carries_on: str | None = None
