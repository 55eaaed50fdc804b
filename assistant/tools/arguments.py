"""Each tool's arguments. The docstrings and descriptions are what a model is told."""

import datetime as dt
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

MOST_ENTRIES = 25
MOST_CHARACTERS = 500

Text = Annotated[str, Field(max_length=MOST_CHARACTERS)]
Limit = Annotated[int, Field(ge=1, le=MOST_ENTRIES)]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, defer_build=True)


class Dated(Arguments):
    since: dt.date | None = Field(None, description="the first day, YYYY-MM-DD")
    until: dt.date | None = Field(None, description="the last day, YYYY-MM-DD")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.days[0] > self.days[1]:
            raise ValueError("`since` is after `until`")
        return self

    @property
    def days(self) -> tuple[dt.date, dt.date]:
        return self.since or dt.date.min, self.until or dt.date.max


class Search(Dated):
    """Find passages in meetings, mail and notes, best first. Without words, the newest that fit."""

    words: Text = Field("", description="words that the text would use; synonyms are not tried")
    person: Text = Field("", description="who speaks or is named")
    meeting: Text = Field("", description="words of the title")
    limit: Limit = 5


class Read(Arguments):
    """Read about 300 words of a file, from a line on."""

    path: str = Field(max_length=4096, description="exactly as another tool gave it")
    line: int = Field(1, ge=1, description="the first line")
    page: int = Field(1, ge=1, description="2 for the next 300 words, and so on")


class Tasks(Arguments):
    """List tasks from the queue: the user's own first, then by deadline."""

    words: Text = Field("", description="tasks with these words come first")
    owner: Text = Field("", description='who has to do it; "me" is the user')
    person: Text = Field("", description="who owes it, asked for it or is named in it")
    state: Literal["open", "suggested", "done", "dismissed"] = Field(
        "open", description="open (the default), suggested, done or dismissed"
    )
    due_by: dt.date | None = Field(None, description="the latest deadline, YYYY-MM-DD")
    limit: Limit = 10


class Decisions(Dated):
    """List decisions, newest first. One that a later decision replaced says so."""

    words: Text = Field("", description="only those with one of these words, the closest first")
    limit: Limit = 10


class Status(Arguments):
    """Tell how the night's steps, recorded jobs and probes last stood, problems first."""

    words: Text = Field("", description="only those with one of these words in their name")
    limit: Limit = 10
