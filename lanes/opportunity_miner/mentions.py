"""The miner's memory: each time a source raised something, and where those words stand today."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from pathlib import Path

from core.state import rekeying
from core.text.phrases import one_line
from core.text.secrets import mask
from facts.ledger import Entry
from facts.source import Source, UnreadableSource
from facts.words import words
from lanes.runner.job import finding_id
from lanes.runner.showing import sentence
from lanes.runner.statement import Statement
from lanes.runner.unread import open_source
from review.quotes import Quotable, cut

# Raise it when splitting or `words` changes, as the hashes that tell a copy come from them.
KEY_VERSION = 1
# A quote of this many words that stands in two sources was pasted, not said twice.
PASTED = 8
# How many files are opened in search of one that was both moved and edited.
MOST_GUESSES = 10


@dataclass
class Mention:
    kind: str
    claim: str
    quote: str
    path: str
    sha256: str
    part: str
    date: str
    speaker: str
    words: str
    before: str | None
    after: str | None
    made_by: str
    tentative: bool
    id: int | None = None
    theme: int | None = None

    @classmethod
    def at(cls, statement: Statement, index: int, marks: list[str]) -> "Mention":
        source = statement.source
        line, span = source.lines[index], sentence(source, index)
        return cls(
            kind=statement.kind or "pain",
            claim=mask(one_line(statement.words)),
            quote=cut(source.lines[span.start : span.stop]),
            path=str(source.path),
            sha256=source.sha256,
            part=part_of(source, index),
            date=str(source.date_of(line)),
            speaker=line.speaker,
            words=finding_id(*words(line.text)),
            before=_neighbour(source, index - 1),
            after=_neighbour(source, index + 1),
            made_by=json.dumps(marks),
            tentative=not statement.sure,
        )


def part_of(source: Source, index: int) -> str:
    """Return which message or day a line is in, where one file holds several."""
    line = source.lines[index]
    return f"{source.date_of(line)} {line.speaker}" if source.kind == "mail" else str(line.date or "")


def _neighbour(source: Source, index: int) -> str | None:
    said = words(source.lines[index].text) if 0 <= index < len(source.lines) else []
    # Short lines get no hash: greetings and headings recur in files that are no copies.
    return finding_id(*said) if len(said) > 4 else None


def remember(db: sqlite3.Connection, mention: Mention) -> bool:
    """Store a mention, or return False for a copy: the same words with the same file, context or speaker."""
    _update_keys(db)
    values = asdict(mention)
    copy = db.execute(
        """SELECT 1 FROM mentions WHERE words = :words AND (
               (sha256 = :sha256 AND (path != :path OR part = :part)) OR before = :before OR after = :after
               OR (speaker = :speaker AND date = :date) OR (:long AND '' IN (speaker, :speaker)))""",
        values | {"long": len(words(mention.quote)) >= PASTED},
    ).fetchone()
    if not copy:
        db.execute(f"INSERT INTO mentions ({', '.join(values)}) VALUES (:{', :'.join(values)})", values)
    return not copy


def _update_keys(db: sqlite3.Connection) -> None:
    """Hash the stored quotes anew. Their neighbours' words were not kept, so those hashes go."""
    with rekeying(db, "mentions", KEY_VERSION) as outdated:
        if outdated:
            rows = [(finding_id(*words(mention.quote)), mention.id) for mention in recall(db)]
            db.executemany("UPDATE mentions SET words = ?, before = NULL, after = NULL WHERE id = ?", rows)


def has_unsorted(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM mentions WHERE theme IS NULL").fetchone() is not None


def recall(db: sqlite3.Connection) -> list[Mention]:
    return [Mention(**row) for row in db.execute("SELECT * FROM mentions ORDER BY id")]


def one_a_source(mentions: Iterable[Mention]) -> list[Mention]:
    """Keep the first mention from each file, or from each message or day of a file that holds several."""
    first: dict[tuple[str, str], Mention] = {}
    homes: dict[str, str] = {}
    for mention in mentions:
        if homes.setdefault(mention.sha256, mention.path) == mention.path:
            first.setdefault((mention.path, mention.part), mention)
    return list(first.values())


class Locator:
    """Finds a mention among the lane's files as they are now, since people move, edit and delete them."""

    def __init__(self, files: dict[str, Entry]) -> None:
        self._files = files
        self._alike: dict[str, list[str]] = defaultdict(list)
        for entry in files.values():
            for likeness in (entry.sha256, Path(entry.path).name, entry.date):
                self._alike[likeness].append(entry.path)
        self._open = lru_cache(maxsize=32)(_opened)

    def current(self, mention: Mention) -> Mention | None:
        """Return the mention with its file's present name; None if its words are gone."""
        entry = self._files.get(mention.path)
        if entry and entry.sha256 == mention.sha256:
            return mention
        found = self.locate(mention)
        return found and replace(mention, path=str(found[0].path), sha256=found[0].sha256)

    def locate(self, mention: Mention) -> tuple[Source, range] | None:
        paths = [mention.path] if mention.path in self._files else []
        for likeness in (mention.sha256, Path(mention.path).name, mention.date):
            paths += self._alike[likeness][:MOST_GUESSES]
        for path in dict.fromkeys(paths):
            if (opened := self._open(path)) and (span := opened[1].locate(mention.quote)):
                return opened[0], range(span[0], span[1] + 1)
        return None


def _opened(path: str) -> tuple[Source, Quotable] | None:
    try:
        source = open_source(path)
    except UnreadableSource:
        return None
    return source, Quotable(source.lines)
