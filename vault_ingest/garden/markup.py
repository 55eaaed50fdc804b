"""The links, headings and block ids in a note's Markdown."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

import pyromark

from core.text.markdown_syntax import WIKILINK, wiki_target

# A "mention" is not shown as a link, or not surely, as in a comment: it uses its target but is never broken.
Form = Literal["link", "embed", "mention"]
Span = tuple[int, int]

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_MATH | pyromark.Options.ENABLE_FOOTNOTES
)
_WIKILINK = re.compile(WIKILINK.encode())
_BLOCK_ID = re.compile(rb"\^([A-Za-z0-9-]++)[ \t|]*+$", re.MULTILINE)
_HTML_SOURCE = re.compile(rb"""(?:src|href)=["']([^"'\n]++)""")
_FILE_IN_CODE = re.compile(
    rb"""\]\(<([^<>\n]{1,250})>|\]\(([^()\s]{1,250})|(?:src|href)=["']([^"'\n]{1,250})"""
    rb"""|^[ \t>]*+\w{1,30}: ++["']?([^\[\]:"'\n]{1,250})["']?$""",
    re.MULTILINE,
)
_COMMENT_MARK = re.compile(rb"%%")
# Unlike the parser, Obsidian lets a block of maths hold blank lines.
_MATHS_MARK = re.compile(rb"\$\$(?<=^\$\$)[ \t]*+$", re.MULTILINE)
_FILE_NAME = re.compile(r"\.(?!md$)\w{2,5}$")


class Link(NamedTuple):
    line: int
    form: Form
    # As written, without its label: "Folder/Note#Heading".
    target: str


class Markup(NamedTuple):
    links: list[Link]
    # The headings in order, then the "^block" ids.
    anchors: list[str]


def url_target(url: str) -> str:
    """Return what a Markdown link names in the vault; empty for a web or other outside address."""
    return "" if ":" in url.partition("#")[0] or url.startswith("//") else unquote(url).strip()


def read_markup(text: str, first_line: int = 1) -> Markup:
    # The parser's offsets count bytes.
    data = text.encode()
    page = _Page(data)
    for event, span in _PARSER.events_with_range(text):
        if "Text" not in event and "End" not in event and isinstance(event, dict):
            page.take(event, span["start"], span["end"])
    links, line, counted = [], first_line, 0
    for start, form, target in sorted(page.links()):
        line += data.count(b"\n", counted, start)
        counted = start
        links.append(Link(line, form, target))
    blocks = [
        f"^{m[1].decode().lower()}" for m in _BLOCK_ID.finditer(data) if not _covers(page.code, m.start())
    ]
    return Markup(links, page.headings + blocks)


class _Page:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.headings: list[str] = []
        self.code: list[Span] = []
        # HTML and maths.
        self.raw: list[Span] = []
        self.found: dict[int, tuple[Form, str]] = {}

    def take(self, event: Any, start: int, end: int) -> None:
        tag = event.get("Start", ())
        if "Code" in event or "CodeBlock" in tag:
            self.code.append((start, end))
            # Plug-ins show a block as Markdown or HTML, or show the files that it names.
            for match in _FILE_IN_CODE.finditer(self.data, start, end) if "CodeBlock" in tag else ():
                target = url_target(match[match.lastindex or 0].decode())
                if _FILE_NAME.search(target):
                    self.found[match.start()] = ("mention", target)
        elif not tag:
            if event.keys() & {"Html", "InlineHtml", "InlineMath", "DisplayMath"}:
                self.raw.append((start, end))
                for match in _HTML_SOURCE.finditer(self.data, start, end):
                    self.found[match.start()] = ("mention", url_target(match[1].decode()))
        elif isinstance(tag, str):
            return
        elif "Heading" in tag:
            self.headings.append(self.data[start:end].decode().partition("\n")[0].strip("#^ \t"))
        elif (link := tag.get("Link") or tag.get("Image")) and link["link_type"] != "Email":
            form: Form = "embed" if "Image" in tag else "link"
            target = url_target(link["dest_url"])
            # Keyed by its bracket, so that "[[Note]](draft)" gives way to the wikilink.
            self.found[start + (form == "embed")] = (
                form if link["link_type"] == "Inline" else "mention",
                target,
            )

    def links(self) -> Iterator[tuple[int, Form, str]]:
        for match in _WIKILINK.finditer(self.data):
            start, target = match.start(), wiki_target(match[1].decode())
            before = self.data[start - 1 : start]
            if _covers(self.code, start):
                # Code holds no links, but plug-ins show pictures that are named in it.
                self.found[start] = ("mention", target if _FILE_NAME.search(target) else "")
            elif _covers(self.raw, start) or self.data.startswith(b"(http", match.end()):
                self.found[start] = ("mention", target)
            elif before != b"\\":
                self.found[start] = ("embed" if before == b"!" else "link", target)
        comments, maths = self._between(_COMMENT_MARK), self._between(_MATHS_MARK)
        for start, (form, target) in self.found.items():
            if target:
                yield start, "mention" if _covers(comments, start) or _covers(maths, start) else form, target

    def _between(self, mark: re.Pattern[bytes]) -> list[Span]:
        marks = [m.start() for m in mark.finditer(self.data) if not _covers(self.code, m.start())]
        return list(zip(marks[::2], marks[1::2], strict=False))


def _covers(spans: list[Span], offset: int) -> bool:
    index = bisect_right(spans, (offset + 1,))
    return index > 0 and offset < spans[index - 1][1]
