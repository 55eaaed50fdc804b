"""Offers the queue's unfinished items."""

from assistant.ask.offer import Offer
from assistant.ask.result import Quote
from core import clock
from core.run import Run
from core.text.phrases import count, one_line
from facts.words import overlap
from review import queue
from review.queue import Item

MOST_ITEMS = 5
# "What is on my plate?" shares no word with any item, so a few are offered whatever the question.
FEWEST_ITEMS = 3


def current_items(run: Run) -> list[Item]:
    if not run.db.execute("SELECT 1 FROM queue").fetchone():
        return []
    from review.queue import checklist

    # What was ticked off in the note is no longer owed.
    if run.config.vault.is_dir():
        checklist.sync(run)
    return queue.items(run.db, run.config)


def from_the_queue(run: Run, question: str, items: list[Item]) -> tuple[list[Offer], str]:
    """Return the items closest to the question, and a remark if others were left out."""
    unfinished = [item for item in items if item.state in ("open", "waiting")]
    offers = sorted((_offer(question, item) for item in unfinished), key=lambda offer: -offer.coverage)
    touching = sum(offer.coverage > 0 for offer in offers)
    chosen = offers[: min(max(touching, FEWEST_ITEMS), MOST_ITEMS)]
    if len(chosen) == len(offers):
        return chosen, ""
    whole = count(len(offers), "unfinished item")
    return chosen, f"The queue has {whole}; these are from the closest {len(chosen)}. See `nightlanes queue`."


def _offer(question: str, item: Item) -> Offer:
    about = ["Open task"]
    if item.owner:
        about.append(f"owed by {item.owner}")
    if item.due:
        about.append(f"due {item.due:%A} {item.due}")
    if item.is_snoozed:
        about.append(f"snoozed until {item.snoozed}")
    elif item.due and item.due < clock.today():
        about.append("overdue")
    if item.priority:
        about.append(f"{item.priority} priority")
    if item.state == "waiting":
        about.append("waits for approval")
    shown = one_line(f"{', '.join(about)}: {item.claim}")
    return Offer(shown, _quote(item), overlap(question, f"{shown} {item.speaker or ''}"))


def _worded(item: Item) -> str:
    remarks = []
    if item.due:
        remarks.append(f"due {item.due}")
    if item.state == "waiting":
        remarks.append("waits for approval")
    return item.claim.rstrip(".") + (f" ({', '.join(remarks)})." if remarks else ".")


def _quote(item: Item) -> Quote:
    place = item.place or (item.lines and f"line {item.lines[0]}")
    parts = [f"queue item {item.id}", item.path, place, item.source_date]
    return Quote(
        kind="queue",
        text=item.quote or item.claim,
        location=", ".join(str(part) for part in parts if part),
        path=str(item.path) if item.path else None,
        lines=item.lines,
        speaker=item.speaker,
        date=item.source_date,
        task=_worded(item),
    )
