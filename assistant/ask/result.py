"""What `ask` found, and how it is shown."""

import datetime as dt
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from core.report import Evidence, Verdict
from core.text.phrases import count, one_line, shorten
from facts.passages import Passage
from review.quotes import cut
from review.reports import describe

QUOTE_WIDTH = 600


@dataclass(frozen=True)
class Quote:
    kind: Literal["source", "queue", "fact"]
    text: str
    # Where a person finds it.
    location: str
    path: str | None = None
    lines: tuple[int, int] | None = None
    speaker: str | None = None
    date: dt.date | None = None
    # For a queue item: the task that the quote stands behind.
    task: str | None = None


@dataclass(frozen=True)
class Sentence:
    text: str
    quotes: list[Quote]
    # What the reviewer judged; None where the words are a queue item's or a fact's own.
    claim: str | None = None


@dataclass(frozen=True)
class Loss:
    """A sentence of the worker's that is not in the answer."""

    text: str
    verdict: Verdict
    reason: str


@dataclass
class Result:
    sentences: list[Sentence] = field(default_factory=list)
    dropped: list[Loss] = field(default_factory=list)
    passages: list[Quote] = field(default_factory=list)
    # Why there may be an answer that is not given.
    unfinished: str = ""
    remarks: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        if self.unfinished:
            return f"No answer could be checked: {self.unfinished.rstrip('.')}."
        return "Nothing that was searched supports an answer."

    def as_json(self) -> dict[str, Any]:
        return {
            "answer": " ".join(sentence.text for sentence in self.sentences) or None,
            "sentences": [asdict(each) | {"quote": asdict(each.quotes[0])} for each in self.sentences],
            "dropped": [asdict(loss) for loss in self.dropped],
            "passages": [asdict(passage) for passage in self.passages],
        }

    def as_text(self) -> str:
        parts = ["\n".join([one_line(each.text), *map(_shown, each.quotes)]) for each in self.sentences]
        if not parts:
            closest = " The closest passages:" if self.passages else " No passage has the question's words."
            parts = [one_line(self.verdict) + closest, *map(_listed, self.passages)]
        if self.dropped:
            lost = count(len(self.dropped), "sentence")
            parts.append(f"Left out: {lost} that did not pass the checks. `--json` gives the reasons.")
        return "\n\n".join([*parts, *map(one_line, self.remarks)])


def evidence_for(passage: Passage, source_id: int = 0) -> Evidence:
    first = passage.lines[0]
    return Evidence(
        source=source_id,
        quote=cut(passage.lines),
        lines=(first.number, passage.lines[-1].number),
        speaker=first.speaker or None,
        date=passage.source.date_of(first),
        place=first.place or None,
    )


def quote_of(passage: Passage) -> Quote:
    cited, path = evidence_for(passage), str(passage.source.path)
    location = f"{path}, {describe.where(cited)}, {cited.date}"
    return Quote("source", cited.quote, location, path, cited.lines, cited.speaker, cited.date)


def _listed(quote: Quote) -> str:
    return f"    {one_line(quote.task)}\n{_shown(quote)}" if quote.task else _shown(quote)


def _shown(quote: Quote) -> str:
    speaker = f"{one_line(quote.speaker)}: " if quote.speaker else ""
    text = "\n    ".join(shorten(line, QUOTE_WIDTH) for line in quote.text.splitlines())
    return f"    {speaker}“{text}”\n    {one_line(quote.location)}"
