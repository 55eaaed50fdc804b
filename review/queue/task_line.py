"""One list item in a note, read and changed as the Obsidian Tasks plug-in would."""

import datetime as dt
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from core.text.phrases import one_line
from facts.task_fields import Field, fields_in, values_of, without, written
from facts.vault.notes import obsidian_settings
from review.queue import State
from review.queue.approval import FLAGS

MARKS: dict[State, str] = {"open": " ", "waiting": " ", "suggested": " ", "done": "x", "dismissed": "-"}
_CLOSING_TYPES: dict[str, State] = {"DONE": "done", "CANCELLED": "dismissed"}

_ITEM = re.compile(r"([ \t>]*(?:[-*+]|\d{1,9}[.)])[ \t]+)(?:\[(.)\](?:\s+|$))?(.*)")
_FENCE = re.compile(r"[ \t>]*(`{3,}(?=[^`]*$)|~{3,})")
_LINK = r"(?:\[\[[^\[\]]{0,500}\]\]|\[(?:\\.|[^\[\]\\]){0,500}\]\([^\s()]{0,2000}\))"
# What follows a task's words: its flag, its links and its tags.
_EXTRAS = re.compile(
    rf" (?:[*_](?:{'|'.join(FLAGS)})[*_] )?\((?:☐ in )?{_LINK}(?:, {_LINK})?\)| #[^\s\d#]\S*"
)
_MARKUP = re.compile(r"\\(\W|_)|\*\*|__|~~|==|\[\[(?:[^\[\]|]{0,500}\|)?|\]\]")


@dataclass(frozen=True)
class Settings:
    """The plug-in's settings in this vault."""

    dataview: bool = False
    # It sees only the lines that have this text.
    global_filter: str = ""
    closing_marks: dict[str, State] = field(default_factory=dict)


def settings_of(vault: Path) -> Settings:
    stored = obsidian_settings(vault, "plugins/obsidian-tasks-plugin/data.json")
    marks = {}
    with suppress(KeyError, TypeError):
        statuses = stored["statusSettings"]["customStatuses"]
        marks = {
            each["symbol"]: _CLOSING_TYPES[each["type"]]
            for each in statuses
            if each["type"] in _CLOSING_TYPES
        }
    return Settings(
        stored.get("taskFormat") == "dataview", one_line(str(stored.get("globalFilter") or "")), marks
    )


@dataclass(frozen=True)
class TaskLine:
    # With its indent and the space after it.
    bullet: str
    # What is in its checkbox. None if it has none.
    mark: str | None
    body: str
    settings: Settings = field(compare=False)

    def __str__(self) -> str:
        return self.bullet + (f"[{self.mark}] " if self.mark else "") + self.body

    @cached_property
    def fields(self) -> list[Field]:
        return fields_in(self.body)

    @cached_property
    def values(self) -> dict[str, str]:
        return values_of(self.fields)

    @cached_property
    def text(self) -> str:
        return without(self.body, self.fields)

    @cached_property
    def words(self) -> str:
        """Its text without links, tags and markup."""
        text = self.text.replace(self.settings.global_filter, "")
        return unmarked(_EXTRAS.sub("", f" {text}"))

    @property
    def id(self) -> str | None:
        return id_in(self.fields)

    @property
    def state(self) -> State | None:
        if self.mark is None:
            return None
        marks: dict[str, State] = {**self.settings.closing_marks, "x": "done", "X": "done", "-": "dismissed"}
        return marks.get(self.mark, "open")

    @property
    def snoozed(self) -> dt.date | None:
        return max(filter(None, (self.day("start"), self.day("scheduled"))), default=None)

    def day(self, name: str) -> dt.date | None:
        try:
            return dt.date.fromisoformat(self.values.get(name, "").strip("[]"))
        except ValueError:
            return None

    def with_text(self, text: str) -> "TaskLine":
        if text == self.text:
            return self
        return replace(
            self, body=" ".join([text, *(self.body[each.start : each.end] for each in self.fields)])
        )

    def with_field(self, name: str, value: object) -> "TaskLine":
        """Set a field in the form that the line uses, or remove it for None."""
        old = [each for each in self.fields if each.name == name]
        if value is None:
            return replace(self, body=without(self.body, old)) if old else self
        if old:
            new = written(name, str(value), dataview=old[0].dataview)
            return replace(self, body=self.body[: old[0].start] + new + self.body[old[0].end :])
        dataview = next((each.dataview for each in self.fields if each.name == "id"), self.settings.dataview)
        # A block's id must stay last.
        end = next((each.start for each in self.fields if each.name == "block"), len(self.body))
        parts = [self.body[:end].rstrip(), written(name, str(value), dataview=dataview), self.body[end:]]
        return replace(self, body=" ".join(parts).rstrip())


def parse(row: str, settings: Settings) -> TaskLine | None:
    match = _ITEM.fullmatch(row)
    return TaskLine(match[1], match[2], match[3], settings) if match else None


def list_items(rows: list[str], settings: Settings) -> dict[int, TaskLine]:
    """Return the list items that are not in a code block, by the index of their row."""
    found: dict[int, TaskLine] = {}
    fence = ""
    # A fence that is never closed hides nothing, so that a stray one cannot pass for a deletion.
    fenced: list[int] = []
    for at, row in enumerate(rows):
        if line := parse(row, settings):
            found[at] = line
            if fence:
                fenced.append(at)
        elif (match := _FENCE.match(row)) and match[1].startswith(fence):
            fence = "" if fence else match[1]
            while fenced:
                del found[fenced.pop()]
    return found


def id_in(fields: list[Field]) -> str | None:
    ids = (each.value.lower() for each in fields if each.name == "id")
    return next((each for each in ids if re.fullmatch("[0-9a-f]{8}", each)), None)


def unmarked(text: str) -> str:
    return one_line(_MARKUP.sub(lambda match: match[1] or "", text).replace("&lt;", "<"))
