"""The texts that models are measured on, and their labels."""

import datetime as dt
from functools import cache
from pathlib import Path

import yaml
from pydantic import BaseModel

from core.files import sha256
from core.models.types import Case
from core.report import DEFAULT_QUESTION
from facts.source import Line, Source
from lanes.action_items import ActionItems

FILE = Path(__file__).with_name("suite.yaml")
# Fixed, so that scoring does not depend on the day.
DATE = dt.date(2026, 3, 2)
QUESTIONS = {"tasks": ActionItems.question, "claims": DEFAULT_QUESTION}


class Task(BaseModel):
    owner: str
    lines: list[int]
    words: list[str]


class Meeting(BaseModel):
    text: str
    tasks: list[Task]


class Pair(BaseModel):
    evidence: str
    right: str
    wrong: str


class Suite(BaseModel):
    # Results are compared only with those of the same suite.
    stamp: str
    reading: list[Meeting]
    wording: list[str]
    reviewing: dict[str, list[Pair]]

    def cases(self) -> dict[Case, bool]:
        """Return what a reviewer is asked, each with its truth."""
        return {
            Case(pair.evidence, claim, QUESTIONS[kind]): true
            for kind, pairs in self.reviewing.items()
            for pair in pairs
            for claim, true in ((pair.right, True), (pair.wrong, False))
        }


@cache
def load() -> Suite:
    data = FILE.read_bytes()
    return Suite(stamp=sha256(data)[:12], **yaml.safe_load(data))


def transcript(text: str) -> Source:
    turns = [row.partition(": ") for row in text.splitlines()]
    lines = tuple(Line(number, said, speaker) for number, (speaker, _, said) in enumerate(turns, 1))
    return Source(FILE, "", "transcript", "Bench", lines, DATE, dated=True)
