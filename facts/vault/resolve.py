"""Which file a link opens, by Obsidian's rules."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable

from facts.vault.notes import fold


class Resolver:
    def __init__(self, paths: Iterable[str]) -> None:
        self._by_path: dict[str, str] = {}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            folded = _plain(path)
            self._by_path.setdefault(folded, path)
            self._by_name[folded.rpartition("/")[2]].append(path)
        # Most links are a bare name that only one file has, and many are repeated.
        self._settled: dict[str, list[str]] = {}

    def resolve(self, link: str, note: str) -> list[str]:
        """Return the file that a link in a note opens, then any others that it could as well mean."""
        if link in self._settled:
            return self._settled[link]
        if not link:
            return [note]
        wanted = _plain(link)
        name = wanted.rpartition("/")[2]
        if "." not in name or name not in self._by_name:
            wanted, name = wanted + ".md", name + ".md"
        candidates = self._by_name.get(name, [])
        if not candidates or (wanted == name and len(candidates) == 1):
            self._settled[link] = candidates
            return candidates
        return self._choose(wanted, _plain(note[: note.rfind("/") + 1]), candidates)

    def _choose(self, wanted: str, folder: str, candidates: list[str]) -> list[str]:
        if wanted.startswith(("./", "../")):
            # From a root, so that one "../" too many stops at the vault.
            wanted = posixpath.normpath(f"/{folder}{wanted}")[1:]
        if exact := self._by_path.get(wanted.removeprefix("/")):
            return [exact]
        if wanted.startswith("/"):
            return []
        if beside := self._by_path.get(folder + wanted):
            return [beside]
        matching = sorted((path for path in candidates if _plain(path).endswith(wanted)), key=len)
        return [path for path in matching if _plain(path).startswith(folder)] or matching


def _plain(path: str) -> str:
    return fold(path).replace("\u00a0", " ").replace("\u202f", " ")
