"""Answers from the queue. Its items have passed the gate, so code only has to choose among them."""

import re
from collections.abc import Callable

from core.run import Run
from facts.words import content_words, words
from lanes.ask.question import Question
from lanes.ask.result import Quote, Sentence
from review import queue
from review.queue import Item

# In "what does Dana owe me" the one before the verb owes, and the one after it is owed.
_OWED = re.compile(r"(?i)\b(?:owe[sd]?|promised?)\b(?: to)?")


def current_items(run: Run) -> list[Item]:
    if not run.db.execute("SELECT 1 FROM queue").fetchone():
        return []
    from review import queue_note

    # What was ticked off in the note is no longer owed.
    if run.config.vault.is_dir():
        queue_note.sync(run)
    return queue.items(run.db, run.config)


def owed_by(question: Question, me: list[str]) -> Callable[[str | None], bool]:
    """Return the test of whether the question asks about this owner's tasks."""
    debtor = _OWED.split(question.text)[0]
    named = content_words(debtor) & {term.stem for term in question.terms}
    if re.search(r"(?i)\b(?:I|my|me)\b", debtor):
        named = content_words(" ".join(me)) or {"me"}
    return lambda owner: not named or not named.isdisjoint(content_words(owner or ""))


def from_the_queue(run: Run, question: Question, items: list[Item]) -> tuple[list[Sentence], list[Quote]]:
    """Return the unfinished items that answer the question, and those that only bear on it."""
    about = [
        item
        for item in items
        if item.state in ("open", "waiting")
        and question.is_about(f"{item.owner} {item.speaker} {item.claim}")
    ]
    if question.kind != "tasks":
        return [], [_quote(item) for item in about if question.terms]
    me = run.config.me
    owes = owed_by(question, me)
    named_owner = not question.terms or any(owes(item.owner) for item in items) or _names_someone(question)
    chosen = [item for item in about if owes(item.owner) or not named_owner]
    if re.search(r"(?i)\bowe[sd]? (?:to )?me\b", question.text):
        mine = set(words(" ".join(me)))
        chosen = [item for item in chosen if not item.is_mine(run.config)]
        chosen.sort(key=lambda item: mine.isdisjoint(words(item.claim)))
    if question.due_by:
        chosen = [item for item in chosen if item.due and item.due <= question.due_by]
    return [Sentence(_worded(item), _quote(item)) for item in chosen], []


def _names_someone(question: Question) -> bool:
    return bool(_OWED.search(question.text) or re.search(r" [A-Z]", question.text))


def _worded(item: Item) -> str:
    remarks = [f"due {item.due}"] * bool(item.due) + ["waits for approval"] * (item.state == "waiting")
    return item.claim.rstrip(".") + (f" ({', '.join(remarks)})." if remarks else ".")


def _quote(item: Item) -> Quote:
    place = item.place or (item.lines and f"line {item.lines[0]}")
    location = ", ".join(
        map(str, filter(None, [f"queue item {item.id}", item.path, place, item.source_date]))
    )
    path = str(item.path) if item.path else None
    return Quote(
        "queue", item.quote or item.claim, location, path, item.lines, item.speaker, item.source_date
    )
