"""What a commit holds, in words that code has counted."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from autocommit.changes import Action, Change
from core.text.phrases import count, one_line, shorten

WIDTH = 72
_DATE_AND_NUMBER = re.compile(r"^[\d -]+| \d+$")
_ACTIONS: tuple[Action, ...] = ("add", "update", "remove")


@dataclass(frozen=True)
class Topic:
    action: Action
    # "garden report", "3 notes", "queue".
    name: str
    # Of the notes in it.
    titles: tuple[str, ...] = ()


def topics_of(changes: list[Change], queue_note: str) -> list[Topic]:
    """Group the changes, additions first. A report's Markdown and JSON count as one."""
    groups: dict[tuple[Action, str], set[PurePosixPath]] = defaultdict(set)
    for change in changes:
        path = PurePosixPath(change.path)
        if change.included:
            noun = f"{change.included} file"
        elif change.path == queue_note:
            noun = "queue"
        elif path.parent.name == "Reports":
            noun, path = f"{_DATE_AND_NUMBER.sub('', path.stem)} report", path.with_suffix("")
        else:
            noun = "note" if path.suffix == ".md" else "file"
        groups[change.action, one_line(noun)].add(path)
    topics = []
    for (action, noun), paths in groups.items():
        is_named = len(paths) == 1 and noun.endswith(("report", "queue"))
        titles = tuple(sorted(path.stem for path in paths)) if noun == "note" else ()
        topics.append(Topic(action, noun if is_named else count(len(paths), noun), titles))
    return sorted(topics, key=lambda topic: (_ACTIONS.index(topic.action), topic.name))


def plain_subject(topics: list[Topic]) -> str:
    """Name as many of the topics as fit."""
    for shown in range(len(topics), 0, -1):
        subject = _sentence(topics[:shown]) + (f" (+{len(topics) - shown} more)" if topics[shown:] else "")
        if len(subject) <= WIDTH:
            break
    return shorten(subject, WIDTH)


def _sentence(topics: list[Topic]) -> str:
    clauses = []
    for action in _ACTIONS:
        if names := [topic.name for topic in topics if topic.action == action]:
            clauses.append(f"{action} " + " and ".join(filter(None, [", ".join(names[:-1]), names[-1]])))
    sentence = "; ".join(clauses)
    return sentence[0].upper() + sentence[1:]


def body(topics: list[Topic]) -> str:
    # No titles: they come from sources, and a forge acts on words such as "closes" and "[skip ci]".
    return "\n".join(f"- {topic.action} {topic.name}" for topic in topics)
