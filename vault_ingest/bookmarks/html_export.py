"""HTML exports: the Netscape format that browsers write, and plain lists of links."""

from dataclasses import replace

import lxml.etree

from facts.source import UnreadableSource
from vault_ingest.bookmarks.bookmark import MAX_DEPTH, Bookmark, instant

_HEADINGS = ("h1", "h2", "h3")
_LISTS = ("dl", "ul", "ol")


def read_html(text: str) -> list[Bookmark]:
    # Events rather than a tree: the format closes few of its tags, so a tree of it means little.
    reader = _Reader()
    parser = lxml.etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)
    parser.feed(text.encode())
    parser.close()
    if not reader.found and "netscape-bookmark" not in text[:500].lower() and not reader.has_lists:
        raise UnreadableSource("is not a bookmark export: it has no links. Export the bookmarks again.")
    return reader.found


class _Reader:
    def __init__(self) -> None:
        self.found: list[Bookmark] = []
        self.has_lists = False
        self._folders: list[str] = []
        self._heading = ""
        # The tag whose text is being gathered, and the latest one before it.
        self._open = self._before = ""
        self._text: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag not in ("a", "dd", "dt", "li", *_HEADINGS, *_LISTS):
            return
        self._finish()
        self._open = tag
        if tag in _LISTS:
            self.has_lists = True
            self._folders.append(self._heading)
            self._heading = ""
            if len(self._folders) > MAX_DEPTH:
                raise RecursionError
        elif tag == "a":
            added = instant(attributes.get("add_date") or attributes.get("time_added"))
            folders = tuple(filter(None, self._folders))
            self.found.append(
                Bookmark(attributes.get("href", ""), "", added, folders, attributes.get("tags", ""))
            )

    def end(self, tag: str) -> None:
        if tag == self._open or tag in _LISTS:
            self._finish()
        if tag in _LISTS and self._folders:
            self._folders.pop()

    def data(self, text: str) -> None:
        self._text.append(text)

    def close(self) -> None:
        self._finish()

    def _finish(self) -> None:
        text = " ".join("".join(self._text).split())
        if self._open == "a":
            self.found[-1] = replace(self.found[-1], title=text)
        elif self._open == "dd" and self._before == "a":
            self.found[-1] = replace(self.found[-1], description=text)
        elif self._open in _HEADINGS:
            self._heading = text
        self._before = self._open or self._before
        self._open = ""
        self._text = []
