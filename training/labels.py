"""Reads the labelled sources. README.md gives the format."""

import re
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from facts.passages import in_pieces
from facts.readers import read_source
from facts.source import Source
from facts.words import overlap

LABELS = Path(__file__).with_name("labels")
DATA = Path(__file__).parents[2] / "shared" / "data"


@dataclass
class Label:
    # task, decision, question, lesson or pain; `not` for a tempting non-task; `change` for a later word.
    kind: str
    anchors: list[int]
    others: list[int] = field(default_factory=list)
    # The first is the fullest spelling.
    owners: list[str] = field(default_factory=list)
    words: str = ""
    must: bool = False
    about: list[list[str]] = field(default_factory=list)
    due: str = ""
    # Why it is no task, or what the change is.
    why: str = ""


@dataclass
class Labelled:
    name: str
    # As the filter reads it. The lanes read `source`, which is cut into sentences.
    whole: Source
    labels: list[Label]

    @cached_property
    def source(self) -> Source:
        return in_pieces(self.whole)

    @property
    def is_for_tuning(self) -> bool:
        """One source in seven is never trained on. Thresholds and prompts are chosen on these."""
        return zlib.crc32(self.name.encode()) % 7 == 0

    def of(self, *kinds: str) -> list[Label]:
        return [label for label in self.labels if label.kind in kinds]

    def piece(self, number: int, words: str) -> int | None:
        """Return the index of the piece of that line which has most of the words."""
        lines = self.source.lines
        pieces = [index for index, line in enumerate(lines) if line.number == number]
        return max(pieces, key=lambda index: overlap(words, lines[index].text), default=None)


def labelled() -> Iterator[Labelled]:
    for file in ("calls.txt", "minutes.txt"):
        for block in re.split(r"(?m)^# ", (LABELS / file).read_text())[1:]:
            name, *records = block.splitlines()
            yield Labelled(name, read_source(DATA / name), list(_labels(records)))
    for block in re.split(r"(?m)^=== ", (LABELS / "made-up.txt").read_text())[1:]:
        text, _, records = block.rpartition("\n---\n")
        name, *rows = text.splitlines()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name.replace(".eml", ".txt"))
            path.write_text("".join(row.partition(" ")[2] + "\n" for row in rows))
            source = read_source(path)
        yield Labelled(f"made-up/{name}", source, list(_labels(records.splitlines())))


def _labels(records: list[str]) -> Iterator[Label]:
    for record in filter(None, records):
        match record.split("|"):
            case ["T", must, anchors, others, owners, task, about, due]:
                yield Label(
                    "task",
                    _numbers(anchors),
                    _numbers(others),
                    _names(owners),
                    task,
                    must == "1",
                    _groups(about),
                    due,
                )
            case ["D", must, anchors, others, decision, about]:
                yield Label(
                    "decision", _numbers(anchors), _numbers(others), [], decision, must == "1", _groups(about)
                )
            case ["N", why, line, owner, task]:
                yield Label("not", _numbers(line), [], _names(owner), task, why=why)
            case ["C", why, later, anchor, owner, task, _, due]:
                yield Label(
                    "change", _numbers(later), _numbers(anchor), _names(owner), task, due=due, why=why
                )
            case ["Q" | "L" | "P" as letter, lines]:
                kind = {"Q": "question", "L": "lesson", "P": "pain"}[letter]
                yield from (Label(kind, [number]) for number in _numbers(lines))
            case _:
                raise ValueError(f"This is no label: {record}")


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(";") if name.strip()]


def _groups(text: str) -> list[list[str]]:
    return [[word.strip() for word in group.split(",")] for group in text.split(";") if group]
