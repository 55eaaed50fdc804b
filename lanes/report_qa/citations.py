"""Checks that a report's citations resolve and that its quotes are still in their sources."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pydantic import ValidationError

from core.report import Evidence, ReportSource
from core.text.markdown_syntax import WIKILINK, wiki_target
from core.text.phrases import shorten
from core.text.secrets import mask
from facts.readers.report import ParsedReport
from facts.source import UnreadableSource
from lanes.report_qa.faults import Fault
from review.quotes import Quotable
from review.sources import CitedSources, SourceAway

LONGEST_NAME = 200

# The target of [label](file.md), [label](<a file.md>) or [label](file.md "title").
_LINK = r"\]\((?:<([^>]{1,500})>|((?:[^()\s]|\([^()\s]*\)){1,500}))(?: \"[^\"]*\")?\)"
# "app.py:12", "app.py, line 12", "app.py#L12".
_FILE_AND_LINE = r"(?<![\w/:.@~-])([\w~./-]{1,200}\.[A-Za-z]\w{0,7})(?::|,? line |#L)(\d{1,7})\b"
# "Source: notes.md", "see `sync.vtt`", "— plan.pdf".
_NAMED_SOURCE = (
    r"(?:(?i:source|from|see|in):? |[—–(] ?)`?([\w~./-]{1,200}\.(?:md|txt|vtt|srt|log|eml|pdf|docx))\b"
)
_QUOTE = r"[“\"]([^“”\"]{15,2000})[”\"]"
_HOST = r"(?i)\.(?:com|org|net|io|dev|local|lan|internal)$"


def standing_findings(parsed: ParsedReport) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the place and content of each finding that a JSON report stands by."""
    findings = parsed.data.get("findings") if isinstance(parsed.data, dict) else None
    for number, finding in enumerate(findings if isinstance(findings, list) else ()):
        if isinstance(finding, dict) and finding.get("verdict") not in ("DROP", "REJECT"):
            yield f"findings[{number}]", finding


class Citations:
    """A report can name any file, so a cited one is only searched: nothing in it is shown."""

    def __init__(self, vault: Path, repositories: list[Path]) -> None:
        self._vault = vault
        self._repositories = repositories
        self._cited_sources = CitedSources(Path("/"))

    def faults_in(self, parsed: ParsedReport) -> Iterator[Fault]:
        if parsed.is_json:
            yield from self._in_findings(parsed)
        if not any(standing_findings(parsed)):
            yield from self._in_text(parsed)
            yield from _undefined_references(parsed)

    def _in_findings(self, parsed: ParsedReport) -> Iterator[Fault]:
        at = {line.place: (index,) for index, line in enumerate(parsed.source.lines)}
        listed = parsed.data.get("sources") if isinstance(parsed.data, dict) else None
        sources = {}
        for entry in listed if isinstance(listed, list) else ():
            with suppress(ValidationError):
                source = ReportSource.model_validate(entry)
                sources[str(source.id)] = source
        for place, finding in standing_findings(parsed):
            claim = at.get(f"{place}.claim", ())
            quotes = finding.get("evidence")
            if sources and claim and not quotes and finding.get("origin") != "code":
                yield Fault("has a finding that cites nothing", claim)
            for number, entry in enumerate(quotes if isinstance(quotes, list) else ()):
                try:
                    evidence = Evidence.model_validate(entry)
                except ValidationError:
                    continue
                shown = at.get(f"{place}.evidence[{number}].quote", claim)
                cited = sources.get(str(evidence.source))
                if cited is None and not sources and (file := self._find(parsed, str(evidence.source))):
                    cited = ReportSource(id=0, path=str(file))
                if cited is None:
                    yield Fault(
                        f"cites source {shorten(str(evidence.source), 80)}, which it does not list", shown
                    )
                elif "://" not in cited.path:
                    yield from self._quoted(parsed, cited, evidence.quote, shown)

    def _quoted(
        self, parsed: ParsedReport, cited: ReportSource, quote: str, lines: tuple[int, ...]
    ) -> Iterator[Fault]:
        name = Path(cited.path).name
        path = parsed.source.path.parent / os.path.expanduser(cited.path)  # noqa: PTH111
        try:
            source, quotable = self._cited_sources.open(cited.model_copy(update={"path": str(path)}))
        except (UnreadableSource, SourceAway) as error:
            yield Fault(f"cites {name}, which {str(error).split('. ')[0].rstrip('.')}", lines)
            return
        if not _holds(quotable, quote):
            changed = cited.sha256 not in (None, source.sha256)
            yield Fault(f"quotes words that are {'no longer' if changed else 'not'} in {name}", lines)

    def _in_text(self, parsed: ParsedReport) -> Iterator[Fault]:
        lines = parsed.source.lines
        # By line number, since the pieces of a line share their citation.
        cited: dict[int, set[Path]] = {}
        for index, line in enumerate(lines):
            for name, number, sure in () if index in parsed.fenced else _references(line.text):
                file = self._find(parsed, name)
                if file is None:
                    yield Fault(f"cites {name.strip('[]')}, which cannot be found", (index,), not sure)
                elif file.is_file():
                    cited.setdefault(line.number, set()).add(file)
                    if number and 0 < (last := self._last_line(file)) < number:
                        yield Fault(f"cites line {number} of {name}, which ends at line {last}", (index,))
        yield from self._quotations(parsed, cited)

    def _quotations(self, parsed: ParsedReport, cited: dict[int, set[Path]]) -> Iterator[Fault]:
        lines = parsed.source.lines
        rows: dict[int, list[int]] = {}
        for index, line in enumerate(lines):
            rows.setdefault(line.number, []).append(index)
        for number, indexes in rows.items():
            text = " ".join(lines[index].text for index in indexes)
            quotes = re.findall(_QUOTE, re.sub(rf"\[[^\[\]]{{0,300}}{_LINK}|`[^`]*`", "", text))
            files = cited.get(number, set())
            if text.lstrip().startswith(">") and "[!" not in text:
                quotes = quotes or ([] if files else [text.lstrip("> ")])
                beside = [lines[i].number for i in (indexes[-1] + 1, indexes[0] - 1) if 0 <= i < len(lines)]
                files = files or {file for other in beside for file in cited.get(other, ())}
            for quote in (quote for quote in quotes if len(quote.split()) >= 4):
                cites = [ReportSource(id=0, path=str(file)) for file in sorted(files)]
                misses = [list(self._quoted(parsed, each, quote, (indexes[0],))) for each in cites]
                if misses and all(misses):
                    yield misses[0][0]

    def _last_line(self, file: Path) -> int:
        try:
            source, _ = self._cited_sources.open(ReportSource(id=0, path=str(file)))
        except (UnreadableSource, SourceAway):
            return 0
        return source.lines[-1].number if source.lines else 0

    def _find(self, parsed: ParsedReport, name: str) -> Path | None:
        if name.startswith("[["):
            wanted = Path(name[2:].strip().casefold()).name
            beside = parsed.source.path.parent / f"{name[2:]}.md"
            in_vault = self._vault_files.get(f"{wanted}.md") or self._vault_files.get(wanted)
            return beside if os.path.exists(beside) else in_vault  # noqa: PTH110
        # A report seldom says where its paths start.
        bases = [*parsed.source.path.parents[:4], self._vault, *self._repositories]
        paths = (base / os.path.expanduser(name) for base in bases)  # noqa: PTH111
        return next((path for path in paths if os.path.exists(path)), None)  # noqa: PTH110

    @cached_property
    def _vault_files(self) -> dict[str, Path]:
        found: dict[str, Path] = {}
        for folder, folders, names in os.walk(self._vault):
            folders[:] = [name for name in folders if not name.startswith(".")]
            found |= {name.casefold(): Path(folder, name) for name in names}
        return found


def _references(text: str) -> Iterator[tuple[str, int, bool]]:
    """Yield each cited file, the line if one is given, and whether it must be found from here."""
    plain = re.sub(r"`[^`]*`", "", text)
    for match in re.finditer(_LINK, plain):
        target = unquote((match[1] or match[2]).removeprefix("file://").partition("#")[0])
        at_line = re.fullmatch(r"(.+?):(\d{1,7})(?:[-:]\d+)?", target)
        name, number = at_line.groups() if at_line else (target, "")
        if name and not re.match(r"[a-zA-Z][\w+.-]*:|//|www\.", name):
            yield name, int(number or 0), True
    for inside in re.findall(WIKILINK, plain):
        name = wiki_target(inside).partition("#")[0]
        if len(name) <= LONGEST_NAME and re.search(r"[^\W\d]", name):
            yield f"[[{name}", 0, True
    rest = re.sub(rf"\[[^\[\]]{{0,300}}{_LINK}|\w+://\S+", "", text)
    numbered = dict(re.findall(_FILE_AND_LINE, rest))
    for name in dict.fromkeys([*numbered, *re.findall(_NAMED_SOURCE, rest)]):
        if not re.search(_HOST, name):
            yield name, int(numbered.get(name, 0)), name.startswith(("/", "~/"))


def _undefined_references(parsed: ParsedReport) -> Iterator[Fault]:
    used: dict[str, int] = {}
    defined: set[str] = set()
    listing = False
    for index, line in enumerate(parsed.source.lines):
        text = "" if index in parsed.fenced else re.sub(r"`[^`]*`", "", line.text)
        listing |= bool(re.fullmatch(r"(?i)\W*(?:sources|references|citations|bibliography)\W*", text))
        if match := re.match(r"\s*(?:[-*] )?\[(\^?\w+)\]" + (r"|\s*(\d+)[.)] " if listing else ""), text):
            defined.add(match[match.lastindex or 1])
            continue
        for mark in re.findall(r"(?:(?<=[\s.,\]])\[(?=[1-9])|\[(?=\^))(\d{1,2}|\^\w+)\](?!\()", text):
            used.setdefault(mark, index)
    for mark, index in used.items():
        if mark not in defined and not parsed.is_json:
            yield Fault(f"cites [{mark}], which it does not list", (index,), not (defined or mark[0] == "^"))


def _holds(quotable: Quotable, quote: str) -> bool:
    # People and agents shorten a quote with dots, and close it with their own full stop.
    parts = [part.strip(" .,;*_") for part in re.split(r"\[?(?:…|\.\.\.)\]?", mask(quote))]
    return bool(quotable.locate(mask(quote))) or all(
        quotable.locate(part) or quotable.locate(part[0].swapcase() + part[1:]) for part in parts if part
    )
