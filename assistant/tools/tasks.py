"""The tool that lists the queue."""

from assistant.tools import arguments
from assistant.tools.corpus import Corpus
from assistant.tools.entries import Entry, Found, Quote, ToolError, first_of
from core import clock
from core.config import Config
from core.text.phrases import one_line
from facts.names import same_person
from facts.words import overlap, words
from review.queue import Item


def list_tasks(corpus: Corpus, given: arguments.Tasks) -> Found:
    config = corpus.config
    if given.owner.lower() == "me" and not config.me:
        raise ToolError("tasks: the config has no `me`, so the user is not known. Give `owner` as a name.")
    entries = [_entry(given.words, item) for item in corpus.items if _fits(item, given, config)]
    return first_of(sorted(entries, key=lambda entry: -entry.coverage), given.limit)


def _fits(item: Item, given: arguments.Tasks, config: Config) -> bool:
    if given.state != ("open" if item.state == "waiting" else item.state):
        return False
    if given.due_by and not (item.due and item.due <= given.due_by):
        return False
    if given.person and not _involves(item, given.person):
        return False
    if given.owner.lower() == "me":
        return item.is_mine(config)
    return not given.owner or same_person(given.owner, item.owner)


def _involves(item: Item, person: str) -> bool:
    # A task seldom gives more than the first name.
    is_named = not set(words(person)[:1]).isdisjoint(words(item.task))
    return is_named or same_person(person, item.owner) or same_person(person, item.speaker)


def _entry(asked: str, item: Item) -> Entry:
    about = ["Task" if item.state != "open" else "Open task"]
    if item.owner:
        about.append(f"owed by {item.owner}")
    if item.due:
        about.append(f"due {item.due:%A} {item.due}")
    if item.due and item.due < clock.today() and not item.closed:
        about.append("overdue")
    shown = one_line(f"{', '.join(about + _standing(item))}: {item.claim}")
    return Entry(shown, _quote(item), overlap(asked, f"{shown} {item.speaker or ''}"))


def _standing(item: Item) -> list[str]:
    if item.state == "open":
        return [f"looks {item.looks}"] if item.looks else []
    return ["waits for approval" if item.state == "waiting" else item.state]


def _worded(item: Item) -> str:
    remarks = [f"due {item.due}"] if item.due else []
    remarks += _standing(item)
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
