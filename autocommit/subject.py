"""The commit's subject: the narrator phrases it, and code bounds it and strips it."""

import re

from pydantic import BaseModel

from autocommit.topics import WIDTH, Topic, plain_subject
from core.models.types import ModelError, Prompt
from core.run import Run, log
from core.text.phrases import one_line, shorten
from core.text.secrets import mask

SECONDS = 30
TITLES_SHOWN = 4
INSTRUCTIONS = (
    "Write the subject line of a git commit for the listed changes to a folder of notes. "
    "Start with Add, Update or Remove, and name the main changes in at most 10 words. "
    'Reply in JSON, with the line as "subject".'
)
# Git or a forge acts on marks: "fixup!", "#12", "@name", "[skip ci]", a link.
_MARKS = re.compile(r"[^\w ,;'&-]+")


class Phrased(BaseModel):
    subject: str


def subject_for(run: Run, topics: list[Topic]) -> str:
    lines = [f"{topic.action} {topic.name}{_titles(topic)}" for topic in topics]
    prompt = Prompt(INSTRUCTIONS, "\n".join(lines), max_tokens=40)
    try:
        with run.limited_to(min(SECONDS, run.seconds_left() / 2)):
            _, phrased = run.router.ask("narrator", prompt, Phrased)
    except ModelError as error:
        log.info("plain subject: %s", error)
        return plain_subject(topics)
    return _stripped(phrased.subject) or plain_subject(topics)


def _stripped(said: str) -> str:
    first_line = mask(said).strip().partition("\n")[0]
    subject = shorten(one_line(_MARKS.sub(" ", first_line)).strip(" ,;'&-"), WIDTH)
    return subject[:1].upper() + subject[1:]


def _titles(topic: Topic) -> str:
    shown = "; ".join(shorten(title, 60) for title in topic.titles[:TITLES_SHOWN])
    return f": {shown}" if shown else ""
