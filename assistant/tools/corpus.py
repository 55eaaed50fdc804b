"""All that the tools may look at. It holds no model and no writer for the vault."""

import os
import sqlite3
import time
from functools import cached_property
from pathlib import Path

from core.config import Config
from core.text.phrases import count
from facts.folders import Listing, list_files
from facts.formats import READERS
from facts.search.index import Index
from review import decisions
from review.decisions import Decision
from review.queue import Item, checklist

PROBLEMS_SHOWN = 3


class Corpus:
    """Each part is looked up once, so make one for each question."""

    def __init__(self, config: Config, db: sqlite3.Connection, indexing_seconds: float) -> None:
        self.config = config
        self.db = db
        self._indexing_seconds = indexing_seconds
        # Set by `index`: how many files there was no time for.
        self._unindexed = 0

    @cached_property
    def items(self) -> list[Item]:
        return checklist.peek(self.db, self.config)

    @cached_property
    def decisions(self) -> list[Decision]:
        return decisions.logged(self.db)

    @cached_property
    def listing(self) -> Listing:
        """The files of the vault, the inbox and the lanes' sources."""
        config = self.config
        roots = [config.vault, *([config.ingest.inbox] if config.ingest else [])]
        failures: list[str] = []
        for name, lane in config.lanes.items():
            for source in lane.sources:
                if name == "codebase-sentinel" and os.path.lexists(source / ".git"):
                    roots += _documents_in(source, failures)
                else:
                    roots.append(source)
        # Drafts are skipped: what a model wrote must not come back as evidence.
        listing = list_files(roots, skip=[config.home, config.state, config.drafts_folder])
        return listing._replace(failures=listing.failures + failures)

    @cached_property
    def index(self) -> Index:
        index, end = Index(self.db), time.monotonic() + self._indexing_seconds
        self._unindexed = index.update(self.listing.files, go_on=lambda: time.monotonic() < end)
        return index

    def missing_folders(self) -> list[str]:
        return [f"Not searched: {failure}" for failure in self.listing.failures]

    def unindexed(self) -> list[str]:
        if not self._unindexed:
            return []
        return [f"Not searched: {count(self._unindexed, 'older file')}, still to be indexed. Ask again."]

    def unreadable(self) -> list[str]:
        problems = self.index.problems() + [f"{path} is {why}." for path, why in self.listing.passed_over]
        remarks = [f"Not searched: {problem}" for problem in problems[:PROBLEMS_SHOWN]]
        if len(problems) > PROBLEMS_SHOWN:
            remarks.append(f"Not searched: {count(len(problems) - PROBLEMS_SHOWN, 'more file')}.")
        return remarks


def _documents_in(repository: Path, failures: list[str]) -> list[Path]:
    """Only tracked files, so that a virtual environment or a build does not fill the index."""
    from core.git import GitError, git

    try:
        names = git(repository, "ls-files", "-z", timeout=10).out.split(b"\0")
    except GitError as error:
        failures.append(f"{repository}: {error}")
        return []
    files = [repository / name for name in map(os.fsdecode, names) if name.lower().endswith(tuple(READERS))]
    return [file for file in files if file.is_file() and not file.is_symlink()]
