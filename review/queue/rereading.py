"""Text that is read again gives its tasks in new words. This pairs them with the items made of it before."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from core.report import Evidence, Finding, Report, ReportSource
from facts.names import EVERYONE, same_person
from facts.source import UnreadableSource
from facts.words import content_words
from review.queue import Item, item_of
from review.quotes import fold

# Fewer words than this are shared by chance.
SHORTEST_OVERLAP = 3


def pair_with_items(
    db: sqlite3.Connection, report: Report, note: str, waiting: Sequence[Finding]
) -> dict[str, str]:
    """Return an item's id by a finding's. No item gets two, so two tasks from one line stay two."""
    cited = {str(evidence.source) for finding in waiting for evidence in finding.evidence}
    sources = [source for source in report.sources if str(source.id) in cited and not source.repository]
    files = {str(each.id): known for each in sources if (known := _CitedFile(db, report.lane, each, note))}
    if not files:
        return {}
    pairs = []
    taken = set()
    # Findings that await their verdict compete too, so that the order of review decides nothing.
    for finding in report.with_verdict("KEEP", "PENDING", "HELD"):
        for position, evidence in enumerate(finding.evidence):
            file = files.get(str(evidence.source))
            for item in file.items_at(evidence) if file and not finding.update_of else ():
                if finding.item == item.id:
                    taken.add(item.id)
                elif not finding.item and (fit := _fit(finding, position, item)):
                    # An unsure finding never takes the item of a firm one.
                    pairs.append(((not finding.tentative, fit), finding.id, item.id))
    paired: dict[str, str] = {}
    for _, finding_id, item_id in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if finding_id not in paired and item_id not in taken:
            paired[finding_id] = item_id
            taken.add(item_id)
    return paired


def _fit(finding: Finding, position: int, item: Item) -> tuple[bool, float, int] | None:
    """Rank an item whose lines the finding cites in this span. None if it is another task."""
    same_owner = same_person(finding.owner, item.owner)
    if not (same_owner or {finding.owner, item.owner} & {None, "", EVERYONE}):
        return None
    likeness = _likeness(finding, item)
    same_deadline = finding.due is not None and finding.due == item.due
    # A later span may be only the background of another task.
    if position == 0 or likeness > 0.5 or (likeness and same_deadline):
        return same_owner, likeness, -position
    return None


class _CitedFile:
    """The items that a lane's other reports made of one file, under this name or an earlier one."""

    def __init__(self, db: sqlite3.Connection, lane: str, source: ReportSource, note: str) -> None:
        self._source = source
        self._by_line: dict[int, list[Item]] = defaultdict(list)
        self._by_clause: dict[str, list[Item]] = defaultdict(list)
        self._same_content: set[str] = set()
        rows = db.execute(
            "SELECT * FROM queue WHERE (path = ? OR sha256 = ?) AND report != ? AND lane = ?",
            (source.path, source.sha256, note, lane),
        )
        for row in rows:
            item = item_of(row, Path())
            if source.sha256 and row["sha256"] == source.sha256:
                self._same_content.add(item.id)
            for number in _numbers(item.lines):
                self._by_line[number].append(item)
            for clause in _clauses(item.quote):
                self._by_clause[clause].append(item)

    def __bool__(self) -> bool:
        return bool(self._by_line or self._by_clause)

    def items_at(self, evidence: Evidence) -> Iterator[Item]:
        found = [item for number in _numbers(evidence.lines) for item in self._by_line.get(number, [])]
        for clause in _clauses(evidence.quote):
            elsewhere = [
                item for item in self._by_clause.get(clause, []) if item.id not in self._same_content
            ]
            # An edit above moves a line. Words that the file holds twice were said again instead.
            if elsewhere and elsewhere[0] not in found and self._clause_counts[clause] <= 1:
                found += elsewhere
        for item in dict.fromkeys(found):
            # A file that is written anew each week may have the same words in the same place.
            another_day = self._source.dated and evidence.date not in (None, item.source_date)
            if (item.id in self._same_content or not another_day) and _overlap(item.quote, evidence.quote):
                yield item

    @cached_property
    def _clause_counts(self) -> Counter[str]:
        from facts.readers import read_source

        try:
            lines = read_source(Path(self._source.path)).lines
        except UnreadableSource:
            return Counter()
        return Counter(clause for line in lines for clause in _clauses(line.text))


def _numbers(lines: tuple[int, int] | None) -> range:
    return range(lines[0], lines[1] + 1) if lines else range(0)


def _clauses(quote: str) -> set[str]:
    folded = map(fold, re.split(r"[.!?:;](?:\s|$)|\n", quote))
    return {clause for clause in folded if clause.count(" ") >= SHORTEST_OVERLAP}


def _overlap(first: str, second: str) -> bool:
    """Whether one quote is within the other, or begins where the other ends."""
    one, other = fold(first), fold(second)
    if f" {one}" in f" {other}" or f" {other}" in f" {one}":
        return True
    return _runs_into(one.split(), other.split()) or _runs_into(other.split(), one.split())


def _runs_into(earlier: list[str], later: list[str]) -> bool:
    sizes = range(SHORTEST_OVERLAP, min(len(earlier), len(later)) + 1)
    return any(earlier[-size:] == later[:size] for size in sizes)


def _likeness(finding: Finding, item: Item) -> float:
    """Return the share of the shorter claim's words that the other has too."""
    names = content_words(f"{finding.owner or ''} {item.owner or ''}")
    one, other = content_words(finding.claim) - names, content_words(item.claim) - names
    return len(one & other) / max(min(len(one), len(other)), 1)
