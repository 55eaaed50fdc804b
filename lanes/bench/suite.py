"""The texts that models are measured on, and their labels."""

from functools import cache
from pathlib import Path

import yaml
from pydantic import BaseModel

from core.files import sha256
from core.models.types import Case
from core.report import DEFAULT_QUESTION, TASK_QUESTION, TASKS
from facts.source import Source
from lanes.runner.unread import open_source

FILE = Path(__file__).with_name("suite.yaml")
SOURCES = FILE.with_name("sources")
QUESTIONS = {TASKS: TASK_QUESTION, "claims": DEFAULT_QUESTION}


class Task(BaseModel):
    """suite.yaml explains the fields."""

    owner: str
    lines: list[int]
    subject: list[str]
    place: int | None = None
    action: list[str] = []


class Meeting(BaseModel):
    file: str
    never: list[int]
    tasks: list[Task]

    def source(self) -> Source:
        return open_source(str(SOURCES / self.file))

    def text(self) -> str:
        return (SOURCES / self.file).read_text(encoding="utf-8")

    def placed_tasks(self) -> list[Task]:
        return [task for task in self.tasks if task.place]


class Pair(BaseModel):
    evidence: str
    right: str
    wrong: str


class Suite(BaseModel):
    # Results are compared only with those of the same suite.
    stamp: str
    reading: list[Meeting]
    reviewing: dict[str, list[Pair]]

    def cases(self) -> dict[Case, bool]:
        """Return what a reviewer is asked, each with its truth."""
        return {
            Case(pair.evidence, claim, QUESTIONS[kind], is_task=kind == TASKS): true
            for kind, pairs in self.reviewing.items()
            for pair in pairs
            for claim, true in ((pair.right, True), (pair.wrong, False))
        }


@cache
def load() -> Suite:
    data = FILE.read_bytes()
    suite = Suite(stamp="", **yaml.safe_load(data))
    suite.stamp = sha256(data + "".join(meeting.text() for meeting in suite.reading).encode())[:12]
    return suite
