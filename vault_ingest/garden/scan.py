"""Everything the gardener needs from one file, so that it is read once."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from core.config.vault import ProblemKind
from core.text import frontmatter
from core.text.markdown import MARK
from core.text.markdown_syntax import WIKILINK, wiki_target
from facts.vault.notes import aliases_of
from vault_ingest.garden.duplicates import fingerprints_of
from vault_ingest.garden.markup import Link, read_markup, url_target

_MARKDOWN_LINK = re.compile(r"\[[^\[\]\n]*+\]\(<?([^()<>\s]++)>?\)")
_PROPERTY = re.compile(r"^(\w[\w -]*+):(?: |$)", re.MULTILINE)
_CONFLICT = re.compile(r"^<{7} .*+\n(?:(?!<{7} |={7}$).*+\n)*+={7}$", re.MULTILINE)
_TAG = re.compile(r"#(?<!\S#)([\w/-]++)")
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*+`", re.DOTALL)
_ERROR_LINE = re.compile(r"line (\d+): ")
_PLAIN_FILE = re.compile(r"[^:\[\n]{1,250}\.[A-Za-z]\w{1,3}")


@dataclass
class Scan:
    generated: bool = False
    empty: bool = False
    # Kind, line and detail.
    flaws: list[tuple[ProblemKind, int, str]] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    marks: list[int] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    # None where they are not known, so that no link into the file is called broken.
    anchors: list[str] | None = None


def unreadable(why: str) -> Scan:
    return Scan(flaws=[("unreadable", 1, why)])


def scan(path: str, data: bytes) -> Scan:
    if b"\0" in data:
        return unreadable("it is not UTF-8 text, which is all that Obsidian reads")
    text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")
    if path.lower().endswith(".canvas"):
        return _scan_canvas(text)
    return _scan_base(text) if path.lower().endswith(".base") else _scan_note(text)


def _scan_note(text: str) -> Scan:
    properties, body, first_line, error = frontmatter.split(text)
    block = text[: len(text) - len(body)]
    markup = read_markup(body, first_line)
    flaws = list(_property_flaws(block, body, error))
    if "<<<<<<< " in text and (conflict := _unresolved_conflict(text)):
        flaws.append(("sync-conflict", conflict, "it holds git's conflict markers"))
    return Scan(
        generated=MARK.items() <= properties.items(),
        empty=not (
            body.strip() or error or any(value not in (None, "", []) for value in properties.values())
        ),
        flaws=flaws,
        links=[*_property_links(properties, block), *markup.links],
        marks=fingerprints_of(body),
        aliases=aliases_of(properties),
        tags=_tags(properties, body),
        anchors=markup.anchors,
    )


def _tags(properties: dict[str, Any], body: str) -> list[str]:
    listed = [value for name, value in properties.items() if name.lower() == "tags"]
    tags = re.findall(r"[\w/-]+", " ".join(_strings(listed)))
    if _TAG.search(body):
        tags += _TAG.findall(_CODE.sub(" ", body))
    return sorted({tag for tag in tags if not tag.isdigit()})


def _unresolved_conflict(text: str) -> int:
    """The line of the first conflict, unless it is in a fenced example."""
    match = _CONFLICT.search(text)
    if not match or text.count("```", 0, match.start()) % 2:
        return 0
    return text.count("\n", 0, match.start()) + 1


def _property_flaws(block: str, body: str, error: str | None) -> Iterator[tuple[ProblemKind, int, str]]:
    if error:
        place = _ERROR_LINE.match(error)
        yield "bad-frontmatter", int(place[1]) if place else 1, error[place.end() if place else 0 :]
    elif not block and body.startswith("---\n") and _PROPERTY.match(body, 4):
        yield "bad-frontmatter", 1, "the properties have no closing `---`"
    # PyYAML takes the last of two values; Obsidian refuses the whole block.
    seen = set()
    for match in _PROPERTY.finditer("" if error else block):
        if match[1] in seen:
            yield "bad-frontmatter", block.count("\n", 0, match.start()) + 1, f"`{match[1]}` is set twice"
            return
        seen.add(match[1])


def _property_links(properties: dict[str, Any], block: str) -> Iterator[Link]:
    """Obsidian takes a value for a link only if that is all of it. Plug-ins take more."""
    searched = 0
    line = 1
    for value in _strings(properties):
        if match := re.fullmatch(WIKILINK, value.encode(errors="replace").decode()):
            target = wiki_target(match[1])
        elif markdown := _MARKDOWN_LINK.fullmatch(value):
            target = url_target(markdown[1])
        else:
            if _PLAIN_FILE.fullmatch(value):
                yield Link(line, "mention", value)
            continue
        if (start := block.find(value, searched)) >= 0:
            line += block.count("\n", searched, start)
            searched = start + 1
        yield Link(line, "link", target)
    yield from _mentions(block)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value.strip()
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _mentions(text: str) -> list[Link]:
    return [Link(1, "mention", wiki_target(inside)) for inside in re.findall(WIKILINK, text)]


def _scan_canvas(text: str) -> Scan:
    links = []
    try:
        for node in json.loads(text.strip() or "{}").get("nodes", []):
            links += read_markup(node.get("text", "")).links
            if "file" in node:
                links.append(Link(1, "embed", node["file"].strip()))
            if "background" in node:
                links.append(Link(1, "mention", node["background"].strip()))
    except (ValueError, TypeError, AttributeError, RecursionError):
        return unreadable("it is not a valid canvas")
    return Scan(links=[link._replace(line=1) for link in links])


def _scan_base(text: str) -> Scan:
    """A base's views are linked to like headings."""
    views = frontmatter.split(f"---\n{text}\n---\n").properties.get("views")
    if not isinstance(views, list):
        return Scan(links=_mentions(text))
    names = [str(view.get("name")) for view in views if isinstance(view, dict)]
    return Scan(links=_mentions(text), anchors=names)
