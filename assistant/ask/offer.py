"""A passage as the worker is offered it: from a file, the queue or the fact sheet."""

from dataclasses import dataclass

from assistant.ask.result import Quote, quote_of
from core.text.phrases import one_line
from facts.passages import Passage
from facts.search.retrieval import Hit
from review.queue import Item
from review.quotes import spoken_by


@dataclass(frozen=True)
class Offer:
    # What the worker reads.
    shown: str
    quote: Quote
    # How much of the question it touches, from 0 to 1.
    coverage: float
    # None for a record: a queue item or a fact.
    passage: Passage | None = None


def from_a_file(hit: Hit, items: list[Item]) -> Offer:
    passage, quote = hit.passage, quote_of(hit.passage)
    rows = [f"{passage.source.title}, {quote.date}"]
    speaker = ""
    for line in passage.lines:
        if line.speaker and line.speaker == speaker:
            rows[-1] += f" {line.text}"
        else:
            rows.append(spoken_by(line))
        speaker = line.speaker
    # Say that the task is closed, since its file still shows it as promised.
    rows += [
        f"(No longer owed, marked {item.state}: {item.claim})"
        for item in items
        if item.state in ("done", "dismissed") and item.closed_by != "expiry" and _stands_in(item, passage)
    ]
    return Offer("\n".join(map(one_line, rows)), quote, hit.coverage, passage)


def _stands_in(item: Item, passage: Passage) -> bool:
    if item.path != passage.source.path or not item.lines:
        return False
    return item.lines[0] <= passage.lines[-1].number and passage.lines[0].number <= item.lines[1]
