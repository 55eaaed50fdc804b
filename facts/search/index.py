"""An incremental full-text index of source files. It holds what the readers return, so no secrets."""

import datetime as dt
import json
import os
import sqlite3
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from core.state import rekeying, transaction
from core.text.markdown_syntax import HEADING
from core.text.secrets import mask
from facts.folders import File
from facts.passages import in_pieces, word_count
from facts.source import Line, Source, UnreadableSource
from facts.words import content_words

# Raise it when splitting, stemming, masking or a block's JSON changes. The index is then built again.
KEY_VERSION = 2
BLOCK_WORDS = 120
# Sentences that a block repeats from each neighbour, so that every sentence has its surroundings.
MARGIN = 3
FILES_A_TRANSACTION = 100


@dataclass(frozen=True)
class Block:
    # Only the block's sentences, with the file's title and the heading above them as its title.
    source: Source
    # The indexes of the sentences that are not its margins.
    own: range


class _Row(NamedTuple):
    date: str
    json: str
    words: str
    speakers: str


class Index:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def update(self, files: list[File], go_on: Callable[[], bool]) -> int:
        """Make the index hold these files alone, the newest first. Return how many there was no time for."""
        with rekeying(self._db, "index", KEY_VERSION) as outdated:
            if outdated:
                self._db.execute("DELETE FROM index_files")
        rows = self._db.execute("SELECT path, size, mtime_ns FROM index_files")
        known = {File(os.fsdecode(path), size, mtime_ns) for path, size, mtime_ns in rows}
        with transaction(self._db):
            stale = [(os.fsencode(file.path),) for file in known.difference(files)]
            self._db.executemany("DELETE FROM index_files WHERE path = ?", stale)
        waiting = sorted(set(files) - known, key=lambda file: file.mtime_ns)
        while waiting and go_on():
            # Read before the transaction begins, so that other steps can write meanwhile.
            batch: list[tuple[File, list[_Row], str | None]] = []
            while waiting and len(batch) < FILES_A_TRANSACTION and go_on():
                batch.append(self._read(waiting.pop()))
            with transaction(self._db):
                for entry in batch:
                    self._store(*entry)
        return len(waiting)

    def problems(self) -> list[str]:
        rows = self._db.execute("SELECT path, problem FROM index_files WHERE problem NOT NULL ORDER BY path")
        return [f"{os.fsdecode(path)} {problem}" for path, problem in rows]

    def newest_first(self, since: dt.date = dt.date.min, until: dt.date = dt.date.max) -> list[int]:
        query = "SELECT id FROM index_blocks WHERE date BETWEEN ? AND ? ORDER BY date DESC, id"
        return [row[0] for row in self._db.execute(query, (str(since), str(until)))]

    def blocks_with(self, stems: Collection[str], among: Literal["words", "speakers"] = "words") -> set[int]:
        query = " OR ".join(f'{among}:"{stem}"' for stem in stems)
        return {row[0] for row in self._db.execute("SELECT rowid FROM index_stems(?)", (query,))}

    def block(self, block_id: int) -> Block:
        query = "SELECT path, json FROM index_blocks b JOIN index_files f ON f.id = b.file WHERE b.id = ?"
        path, stored = self._db.execute(query, (block_id,)).fetchone()
        sha256, kind, title, date, dated, own, rows = json.loads(stored)
        lines = tuple(
            Line(number, text, speaker, label, place, day and dt.date.fromisoformat(day), addressee)
            for number, text, speaker, label, place, day, addressee in rows
        )
        source = Source(
            Path(os.fsdecode(path)), sha256, kind, title, lines, dt.date.fromisoformat(date), dated
        )
        return Block(source, range(*own))

    def _read(self, file: File) -> tuple[File, list[_Row], str | None]:
        from facts.readers import read_source

        try:
            source = in_pieces(read_source(Path(file.path), with_properties=True))
        except UnreadableSource as error:
            return file.after(error), [], str(error)
        # What a model wrote must not come back as evidence.
        blocks = () if source.generated else _blocks(source)
        return file, [self._packed(source, title, own) for title, own in blocks], None

    def _packed(self, source: Source, title: str, own: range) -> _Row:
        start = max(own.start - MARGIN, 0)
        lines = source.lines[start : own.stop + MARGIN]
        rows = [
            (e.number, e.text, e.speaker, e.label, e.place, e.date or e.appeared, e.addressee) for e in lines
        ]
        head = (source.sha256, source.kind, title, source.date, source.dated)
        stored = json.dumps((*head, (own.start - start, own.stop - start), rows), default=str)
        words = content_words(" ".join([title, *(line.text for line in lines)]))
        speakers = content_words(" ".join(line.speaker or line.label for line in lines))
        return _Row(str(source.date_of(source.lines[own.start])), stored, " ".join(words), " ".join(speakers))

    def _store(self, file: File, blocks: list[_Row], problem: str | None) -> None:
        file_id = self._db.execute(
            "INSERT INTO index_files (path, size, mtime_ns, problem) VALUES (?, ?, ?, ?)",
            (os.fsencode(file.path), file.size, file.mtime_ns, problem),
        ).lastrowid
        for block in blocks:
            self._db.execute(
                "INSERT INTO index_blocks (file, date, json) VALUES (?, ?, ?)",
                (file_id, block.date, block.json),
            )
            self._db.execute(
                "INSERT INTO index_stems (rowid, words, speakers) VALUES (last_insert_rowid(), ?, ?)",
                (block.words, block.speakers),
            )


def is_heading(line: Line) -> bool:
    return bool(HEADING.match(line.text))


def _blocks(source: Source) -> Iterator[tuple[str, range]]:
    """Yield each block's title and sentences. A heading or another day starts a new one."""
    stem = mask(source.path.stem)
    name = source.title if source.title in stem or source.kind == "mail" else f"{stem}: {source.title}"
    title, start, size = name, 0, 0
    for index, line in enumerate(source.lines):
        if size and (size >= BLOCK_WORDS or is_heading(line) or line.date != source.lines[start].date):
            yield title, range(start, index)
            start, size = index, 0
        if is_heading(line) and (heading := line.text.lstrip("# ")[:200]) != source.title:
            title = f"{name}: {heading}"
        size += word_count(line)
    if size:
        yield title, range(start, len(source.lines))
