"""What `ask` found, and how it is shown."""

from dataclasses import asdict, dataclass, field
from typing import Any

from assistant.tools.entries import Quote
from core.report import Verdict
from core.text.phrases import count, one_line, shorten

QUOTE_WIDTH, GLANCE_WIDTH = 600, 160


@dataclass(frozen=True)
class Sentence:
    text: str
    quotes: list[Quote]
    # What the reviewer judged; None where the words are a record's own.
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
    # Whether the question asks for a list, and whether more fitted it than the worker saw.
    is_list: bool = False
    partial: bool = False
    # The worker's own calls of tools.
    calls: list[str] = field(default_factory=list)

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
            "partial": self.partial,
            "calls": self.calls,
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


def at_a_glance(quotes: list[Quote]) -> str:
    rows = [
        f"    {shorten(each.task or each.text, GLANCE_WIDTH)}\n    {one_line(each.location)}"
        for each in quotes
    ]
    return "\n".join(["Reading:", *rows, ""])


def _listed(quote: Quote) -> str:
    return f"    {one_line(quote.task)}\n{_shown(quote)}" if quote.task else _shown(quote)


def _shown(quote: Quote) -> str:
    speaker = f"{one_line(quote.speaker)}: " if quote.speaker else ""
    text = "\n    ".join(shorten(line, QUOTE_WIDTH) for line in quote.text.splitlines())
    return f"    {speaker}“{text}”\n    {one_line(quote.location)}"
