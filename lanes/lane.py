"""What a lane is. The defaults read new text and turn what the worker points at into findings."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from core.models.types import Prompt
from core.report import DEFAULT_QUESTION, Finding
from facts.passages import Passage, without_fillers
from facts.source import Source

if TYPE_CHECKING:
    from lanes.job import Job


class Lane:
    name: str
    # What the worker looks for, and how to word each claim.
    find: str
    # A short text, numbered as passages are, and the claims in it by line number.
    example: tuple[str, dict[int, str]] | None = None
    # For a small worker, which only words the lines that the scout picks: the task, and (line, claim) pairs.
    wording = "Rewrite the line as one short, plain sentence. Use its own words, and add nothing."
    wording_examples: Sequence[tuple[str, str]] = ()
    # The scout's score from which a small worker gets a line.
    cutoff = 0.5
    question = DEFAULT_QUESTION
    canary_set = "claims"
    queued = True
    # Lines read under another edition count as unread.
    edition = ""

    def gather(self, job: "Job") -> None:
        """Add this run's facts and findings to the job."""
        from lanes.reading import read_sources

        read_sources(job)

    def rank(self, source: Source) -> list[float] | None:
        """Score each line's promise from 0 to 1. None has every line read."""
        return None

    def picks(self, source: Source, scores: list[float]) -> list[int]:
        """Return the indexes of the lines for a small worker, best first."""
        best = sorted((i for i, score in enumerate(scores) if score >= self.cutoff), key=lambda i: -scores[i])
        return best[: 20 + len(scores) // 50]

    def wording_prompt(self, passage: Passage) -> Prompt | None:
        """Ask a small worker to word a picked line. None lets the line stand as the claim."""
        from lanes.pointing import wording_prompt

        return wording_prompt(self, without_fillers(passage.lines[0].text))

    def finding(self, job: "Job", passage: Passage, index: int, claim: str) -> Finding | None:
        """Make a finding of a claim about the source's line at `index`; None if it is not one."""
        from lanes.pointing import widen

        return Finding(claim=claim, evidence=[job.cite(passage.source, widen(passage.source, index, claim))])

    def example_claims(self) -> list[str]:
        claims = [claim for _, claim in self.wording_examples]
        return claims + list(self.example[1].values() if self.example else ())
