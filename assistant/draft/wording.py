"""The text of a draft. Code writes every word, around the claim and the quote that passed the gate."""

from collections.abc import Sequence
from email.headerregistry import Address

from core import clock
from core.config import Config
from core.text.phrases import one_line
from facts.names import same_person
from facts.words import overlap
from review.queue import Item

# The share of a task's words from which its quote needs no explaining.
QUOTE_SAYS_IT = 0.7


def follow_up(config: Config, item: Item, to: list[Address]) -> str:
    reader = to[0].display_name if len(to) == 1 else "" if to or item.is_mine(config) else item.owner or ""
    greeting = _greeting(reader)
    said_by = "I" if any(same_person(me, item.speaker or "") for me in config.me) else item.speaker
    said_by = "you" if same_person(said_by, reader) else said_by
    day = f"{item.source_date.day} {item.source_date:%B}"
    opening = f"On {day}, {one_line(said_by)} said:" if said_by else f"From my notes of {day}:"
    quote = "\n".join(f"> {one_line(line)}" for line in item.quote.splitlines())
    blocks = [greeting, f"{opening}\n{quote}"] if quote else [greeting]
    # A quote such as "Sure, I'll do that" does not name the task, so the draft does.
    if overlap(task_of(item), f"{item.owner or ''} {item.quote}") < QUOTE_SAYS_IT:
        blocks.append(f"I noted: {one_line(task_of(item))}.")
    return "\n\n".join([*blocks, _point(config, item), _closing(config)]) + "\n"


def nudge(config: Config, name: str, owed: Sequence[Item], owing: Sequence[Item]) -> str:
    """`owed` is what the person owes, and `owing` what the user owes them."""
    question = "Where does this stand?" if len(owed) == 1 else "Where do these stand?"
    blocks = [_greeting(name), "\n".join([question, *map(_row, owed)])]
    if owing:
        blocks.append("\n".join(["Still on my list for you:", *map(_row, owing)]))
    return "\n\n".join([*blocks, _closing(config)]) + "\n"


def _row(item: Item) -> str:
    when = f"from {item.source_date.day} {item.source_date:%B}"
    if item.due:
        when += (
            f", {'was due' if item.due < clock.today() else 'due'} {item.due:%A} {item.due.day} {item.due:%B}"
        )
    return f"- {one_line(task_of(item))} ({when})"


def _greeting(reader: str) -> str:
    # Directories write "Reyes, Dana".
    return " ".join(["Hi", *reader.rpartition(", ")[2].split()[:1]]) + ","


def _closing(config: Config) -> str:
    return "\n".join(["Thanks,", *config.me[:1]])


def task_of(item: Item) -> str:
    return item.task.rstrip(".")


def _point(config: Config, item: Item) -> str:
    mine = item.is_mine(config)
    if item.state == "done":
        return "This is done now." if mine else "I have this down as done."
    due = f"{item.due:%A} {item.due.day} {item.due:%B}" if item.due else ""
    if item.due and item.due < clock.today():
        return f"This was due on {due}. " + ("It is still on my list." if mine else "Where does it stand?")
    if mine:
        return f"This is on my list for {due}." if due else "This is on my list."
    return f"Is this still on track for {due}?" if due else "Where does this stand?"
