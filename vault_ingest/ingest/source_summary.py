"""What is remembered of a source, to build the index and topic pages from."""

import datetime as dt

from pydantic import BaseModel


class SourceSummary(BaseModel):
    title: str
    date: dt.date
    # Whether the source states its date.
    dated: bool = False
    url: str = ""
    summary: str = ""
    # By a term's key: the names of its subjects, and a sentence on each. An older digest quotes more terms.
    subjects: dict[str, str] = {}
    quotes: dict[str, str] = {}
    # Hashes of some of its wording, by which a new version is told from another document.
    sample: list[int] = []
