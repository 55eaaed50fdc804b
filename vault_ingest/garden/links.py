"""Checks links, and keeps track of what they reach."""

import sqlite3
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache, partial

from core.config.vault import ProblemKind
from facts.vault.notes import fold, is_note
from facts.vault.resolve import Resolver
from vault_ingest.garden import cache
from vault_ingest.garden.problem import Problem
from vault_ingest.garden.suggest import Suggester, closest, spelling

NAMESAKES_SHOWN = 3


class LinkChecker:
    def __init__(self, db: sqlite3.Connection, paths: list[str], is_own: Callable[[str], bool]) -> None:
        # Files with a link to or from another file.
        self.connected: set[str] = set()
        self._db = db
        self._paths = paths
        self._is_own = is_own
        self._resolver = Resolver(paths)
        self._ambiguous: dict[str, tuple[str, int, str, list[str]]] = {}
        self._anchors = lru_cache(maxsize=4096)(partial(cache.anchors_of, db))

    def check(self, note: str, links: list[tuple[int, str, str]]) -> Iterator[Problem]:
        for line, form, target in links:
            name, _, fragment = target.partition("#")
            files = self._resolver.resolve(name.strip(), note)
            if files and files[0] != note:
                self.connected.update((note, files[0]))
            if form == "mention":
                continue
            if not files:
                if not _is_placeholder(target):
                    kind: ProblemKind = "broken-embed" if form == "embed" else "broken-link"
                    yield Problem(kind, note, line, name.strip(), self._likely(name.strip(), note))
                continue
            if len(files) > 1:
                self._note_ambiguity(note, line, name.strip(), files)
            if fragment and (problem := self._check_fragment(note, line, target, files[0])):
                yield problem

    def use_attachments(self, note: str, links: list[tuple[int, str, str]]) -> None:
        """For a generated note, whose links must not make an orphan look cared for."""
        for _, _, target in links:
            files = self._resolver.resolve(target.partition("#")[0].strip(), note)
            if files and not is_note(files[0]):
                self.connected.add(files[0])

    def ambiguous_names(self) -> Iterator[Problem]:
        """One problem a name, on the file that wins: the links work, but perhaps not as meant."""
        for note, line, name, (winner, *others) in self._ambiguous.values():
            shown = ", ".join(others[:NAMESAKES_SHOWN]) + (" and more" if others[NAMESAKES_SHOWN:] else "")
            detail = f"the link in {note}, line {line}, opens this file and not {shown}"
            yield Problem("ambiguous-name", winner, target=name, detail=detail)

    def _note_ambiguity(self, note: str, line: int, name: str, files: list[str]) -> None:
        key = fold(name)
        if key in self._ambiguous and self._ambiguous[key][:2] <= (note, line):
            return
        rivals = [path for path in files[1:] if not self._is_own(path)]
        if rivals:
            self._ambiguous[key] = (note, line, name, [files[0], *rivals])

    def _check_fragment(self, note: str, line: int, target: str, file: str) -> Problem | None:
        name, *parts = (part.strip() for part in target.split("#"))
        parts = [part for part in parts if part]
        anchors = self._anchors(file)
        # "[^1]" links to a footnote.
        if anchors is None or not parts or parts[-1].startswith("[^") or _is_placeholder(target):
            return None
        if parts[-1].startswith("^"):
            if parts[-1].lower() in anchors:
                return None
            block = closest(parts[-1].lower(), [anchor for anchor in anchors if anchor.startswith("^")])
            return Problem("broken-block", note, line, target, block and f"{name}#{block}")
        # Obsidian ignores case and most punctuation; ignoring all of it errs towards "the link works".
        # Each search goes on from the last, since a subheading follows its heading.
        remaining = map(spelling, (heading for heading in anchors if not heading.startswith("^")))
        if all(spelling(part) in remaining for part in parts):
            return None
        headings = {spelling(heading): heading for heading in anchors if not heading.startswith("^")}
        likely = headings.get(closest(spelling(parts[-1]), list(headings)))
        return Problem("broken-heading", note, line, target, f"{name}#{likely}" if likely else "")

    def _likely(self, name: str, note: str) -> str:
        path = self._suggester.likely(name)
        return "" if path == note else path

    @cached_property
    def _suggester(self) -> Suggester:
        paths = [path for path in self._paths if not self._is_own(path)]
        return Suggester(paths, ((alias, p) for alias, p in cache.aliases(self._db) if not self._is_own(p)))


def _is_placeholder(target: str) -> bool:
    return "{{" in target or "<%" in target or "${" in target
