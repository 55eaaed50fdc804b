"""Reads a report in Markdown, text or JSON as lines that can be quoted."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from core.text import frontmatter
from core.text.markdown_syntax import code_rows
from core.text.secrets import mask
from facts.formats import READERS
from facts.passages import in_pieces
from facts.readers import load, read_source
from facts.readers.document import MAX_LINES, MAX_TEXT_BYTES, rows_of, text_of, too_much_text, unwrap
from facts.source import Line, Source, UnreadableSource

MAX_NESTING = 50


@dataclass(frozen=True)
class ParsedReport:
    """A report under judgement. In JSON, a line's `place` is its path of keys, and its label the last key."""

    source: Source
    # The indexes of the lines in code blocks.
    fenced: frozenset[int] = frozenset()
    ends_in_code: bool = False
    is_json: bool = False
    data: Any = None
    # Why its JSON does not parse.
    broken: str = ""

    def text(self, index: int) -> str:
        line = self.source.lines[index]
        return line.label + line.text


def read_report(path: Path) -> ParsedReport:
    """Raises UnreadableSource."""
    if READERS.get(path.suffix.lower(), "text") != "text":
        return ParsedReport(in_pieces(read_source(path)))
    data, saved = load(path, MAX_TEXT_BYTES)
    text = text_of(data) if data.strip() else ""
    source = Source(path, hashlib.sha256(data).hexdigest(), "note", path.stem, (), saved, dated=False)
    broken = ""
    if text and path.suffix.lower() == ".json":
        try:
            document = json.loads(text)
        except RecursionError:
            raise _too_deep() from None
        except ValueError as error:
            broken = str(error)
        else:
            lines = [replace(line, number=n) for n, line in enumerate(_json_lines(document, "", "", 0), 1)]
            if len(lines) > MAX_LINES:
                raise too_much_text()
            return ParsedReport(replace(source, lines=tuple(lines)), is_json=True, data=document)
    properties, _, body_starts, _ = frontmatter.split(text)
    generated = str(properties.get("generated_by")).startswith("nightlanes")
    rows = rows_of(mask(text))
    code, unclosed = code_rows(rows)
    source = in_pieces(replace(source, lines=_text_lines(rows, body_starts, code), generated=generated))
    fenced = frozenset(index for index, line in enumerate(source.lines) if line.number in code)
    return ParsedReport(source, fenced, unclosed, broken=broken)


def _text_lines(rows: list[str], body_starts: int, code: set[int]) -> tuple[Line, ...]:
    lines: list[Line] = []
    previous = ""
    for number, row in enumerate(rows, 1):
        quoted = previous.lstrip().startswith(">") and row.lstrip().startswith(">")
        words = row.lstrip("> \t") if quoted else row.strip()
        may_wrap = previous.strip() and words and number not in code and not previous.startswith(("#", "|"))
        if number < body_starts:
            lines += [Line(number, row, place="properties")] if row.strip("- ") else []
        elif may_wrap and lines and len(lines[-1].text) < 5000 and len(unwrap([previous, words])) == 1:
            lines[-1] = replace(lines[-1], text=f"{lines[-1].text} {words}")
        elif row.strip():
            lines.append(Line(number, row.rstrip()))
        previous = row if number >= body_starts and number not in code else ""
    return tuple(lines)


def _json_lines(value: Any, place: str, label: str, depth: int) -> Iterator[Line]:
    if depth > MAX_NESTING:
        raise _too_deep()
    if isinstance(value, dict) and depth and _is_a_row(value):
        yield Line(0, _clean("; ".join(f"{key}: {each}" for key, each in value.items())), place=_clean(place))
    elif isinstance(value, dict):
        for key, each in value.items():
            name = value.get("speaker") if key == "quote" else key
            yield from _json_lines(each, f"{place}.{key}".lstrip("."), f"{name}: " if name else "", depth + 1)
    elif isinstance(value, list):
        for index, each in enumerate(value):
            yield from _json_lines(each, f"{place}[{index}]", label, depth + 1)
    elif value is not None:
        # Masked with its key, which may be what marks the value as a secret.
        text, label = _clean(f"{label}{value}"), _clean(label)
        label = label if text.startswith(label) else ""
        for row in text.removeprefix(label).splitlines():
            if row.strip():
                yield Line(0, row, label=label, place=_clean(place))


def _is_a_row(value: dict[str, Any]) -> bool:
    """Whether an object is one short record, such as a check's name and its result."""
    flat = all(not isinstance(each, dict | list) for each in value.values())
    return bool(value) and flat and len(str(value)) < 300 and value.keys().isdisjoint(("claim", "quote"))


def _clean(text: str) -> str:
    # JSON can spell half a surrogate pair.
    return mask(text.encode(errors="replace").decode())


def _too_deep() -> UnreadableSource:
    return UnreadableSource(f"is nested deeper than the limit of {MAX_NESTING} levels. Flatten it.")
