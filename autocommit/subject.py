"""The commit's subject: the narrator phrases it, and code checks it against what changed."""

import re
import time

from pydantic import BaseModel, Field

from autocommit.topics import WIDTH, Topic, plain_subject
from core.models.types import ModelError, Prompt
from core.run import Run, log
from core.wording import shorten

SECONDS = 30
TITLES_SHOWN = 4
INSTRUCTIONS = (
    "Write the subject line of a git commit for the listed changes to a folder of notes. "
    "Start with Add, Update or Remove. Name the main changes, using only words from the list, "
    'in at most 10 words. Reply in JSON, with the line as "subject".'
)
EXAMPLES = (
    ("add risks report\nupdate 2 notes", '{"subject":"Add risks report and update 2 notes"}'),
    (
        "add 1 note: Sourdough starters\nadd sales report\nupdate queue",
        '{"subject":"Add sales report and a note on sourdough starters"}',
    ),
)
# What each verb may be said of. Anything that changed was, loosely, updated.
VERBS = {"add": {"add"}, "new": {"add"}, "remove": {"remove"}, "update": {"add", "update", "remove"}}
JOINING = {"a", "about", "an", "and", "for", "in", "of", "on", "the", "to", "with"}
VAGUE = {"file", "note", "report"}
# No mark that git or a forge acts on: "fixup!", "#12", "@name", "[skip ci]", a link.
_PLAIN = re.compile(r"[\w ,;'&-]+")


class Phrased(BaseModel):
    # Only asked for, not enforced here: left free, a small model closes the string at once.
    subject: str = Field(json_schema_extra={"pattern": "^(Add|Update|Remove) [A-Za-z0-9 ,]+$"})


def subject_for(run: Run, topics: list[Topic]) -> str:
    lines = [f"{topic.action} {topic.name}{_titles(topic)}" for topic in topics]
    prompt = Prompt(INSTRUCTIONS, "\n".join(lines), EXAMPLES, max_tokens=40)
    deadline = run.deadline
    run.deadline = time.monotonic() + min(SECONDS, run.seconds_left() / 2)
    try:
        subject = run.router.ask("narrator", prompt, Phrased).subject.strip(" \n\"'`.")
    except ModelError as error:
        log.info("plain subject: %s", error)
        return plain_subject(topics)
    finally:
        run.deadline = deadline
    if why := fault(subject, topics):
        log.info("plain subject, because %r %s", subject, why)
        return plain_subject(topics)
    return subject[0].upper() + subject[1:]


def _titles(topic: Topic) -> str:
    shown = "; ".join(shorten(title, 60) for title in topic.titles[:TITLES_SHOWN])
    return f": {shown}" if shown else ""


def fault(subject: str, topics: list[Topic]) -> str:
    """Say why a subject is not safe, true or useful; empty if it is all three."""
    if len(subject) > WIDTH or not _PLAIN.fullmatch(subject):
        return "is not one short line of plain words"
    words = _words(subject)
    if not words or words[0] not in VERBS or words[-1] in JOINING | VERBS.keys():
        return "is not a sentence that starts with its verb"
    named: set[Topic] = set()
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if word in VERBS:
            meant = [topic for topic in topics if topic.action in VERBS[word]]
        elif word not in JOINING:
            backing = [topic for topic in meant if _backs(topic, word, following)]
            if not backing:
                return f"says `{word}`, which the changes do not back"
            if word not in VAGUE:
                named.add(next((topic for topic in backing if topic not in named), backing[0]))
    if len(named) < min(len(topics), 2) or all(topic.action != topics[0].action for topic in named):
        return "leaves out too much"
    telling = [word for word in words if word not in JOINING | VAGUE | VERBS.keys() and not word.isdigit()]
    return "repeats itself" if len(set(telling)) < len(telling) else ""


def _backs(topic: Topic, word: str, following: str) -> bool:
    name = _words(topic.name)
    if word.isdigit():
        return name[:2] == [word, following]
    return word in name or any(word in _words(title) for title in topic.titles[:TITLES_SHOWN])


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.lower())
    return [word.removesuffix("s") if len(word) > 3 else word for word in words]
