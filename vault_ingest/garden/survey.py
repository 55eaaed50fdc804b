"""Finds every problem in the vault, from the scans of its files."""

import json
import re
import sqlite3
from array import array
from collections.abc import Iterator

from core.config import Config
from facts.folders import File
from facts.vault.notes import Layout, is_note
from vault_ingest.garden import cache
from vault_ingest.garden.duplicates import duplicates
from vault_ingest.garden.links import LinkChecker
from vault_ingest.garden.problem import Problem

# What Obsidian shows in a note. Other files, such as scripts, are not there to be linked.
_ATTACHMENT = re.compile(
    r"\.(?:avif|bmp|gif|heic|jpe?g|png|svg|webp|flac|m4a|mp3|ogg|opus|wav|3gp|mkv|mov|mp4|ogv|webm|pdf)$",
    re.IGNORECASE,
)
# As Syncthing, Dropbox, Obsidian Sync, Nextcloud, ownCloud and Seafile name their copies.
_CONFLICT_COPY = re.compile(
    r"""
      \.sync-conflict-\d[\w-]*                                             # Plan.sync-conflict-20270104-ABC
    | \ ?\([^()]* (?:conflicted\ copy|case\ conflict|sfconflict) [^()]*\)  # Plan (conflicted copy)
    | \ ?\(conflict\ \d[^()]*\)                                            # Plan (conflict 2027-01-04)
    | [_.]conflict-\d[\d-]*                                                # Plan_conflict-20270104
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Survey:
    def __init__(self, config: Config, db: sqlite3.Connection, files: list[File]) -> None:
        self._root = config.vault
        self._db = db
        self._layout = Layout(config)
        self._paths = [file.path for file in files]
        # The pipeline's folder and its inbox are not the person's to tend.
        inbox = config.ingest.inbox if config.ingest else config.vault
        self._inbox = f"{inbox.relative_to(self._root).as_posix()}/" if self._root in inbox.parents else "/"
        self._own = set(filter(self._layout.is_own, self._paths))
        self._copies = {
            path: original
            for path in self._paths
            if "conflict" in path.lower() and (original := _original(path)) != path
        }
        self._links = LinkChecker(db, self._paths, self._own.__contains__)
        self.notes = 0

    def problems(self) -> Iterator[Problem]:
        marks: dict[str, array[int]] = {}
        ordinary = []
        for path, row in cache.scans(self._db):
            if path in self._own or path in self._copies or row["generated"]:
                self._links.use_attachments(path, json.loads(row["links"]))
                continue
            self.notes += is_note(path)
            yield from self._links.check(path, json.loads(row["links"]))
            if self._layout.is_template(path):
                continue
            flaws = [] if row["flaws"] == "[]" else json.loads(row["flaws"])
            yield from (Problem(kind, path, line, detail=detail) for kind, line, detail in flaws)
            if row["empty"]:
                yield Problem("empty", path)
            # Daily notes are reached by date, and those left unfilled are all alike.
            elif is_note(path) and not flaws and not self._layout.is_daily(path):
                ordinary.append(path)
                marks[path] = array("Q", json.loads(row["marks"]))
        yield from self._links.ambiguous_names()
        yield from duplicates(self._root, marks)
        yield from (
            Problem("sync-conflict", copy, target=original) for copy, original in self._copies.items()
        )
        yield from (Problem("orphan", path) for path in ordinary if self._is_adrift(path))
        for path in self._paths:
            if self._is_adrift(path) and _ATTACHMENT.search(path):
                yield Problem("unused-attachment", path)

    def _is_adrift(self, path: str) -> bool:
        is_exempt = path in self._own or path in self._copies or path.startswith(self._inbox)
        return not is_exempt and path not in self._links.connected


def _original(path: str) -> str:
    folder, slash, name = path.rpartition("/")
    return folder + slash + _CONFLICT_COPY.sub("", name)
