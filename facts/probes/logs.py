"""Counts the recent lines of a log that match each pattern."""

import datetime as dt
import gzip
import re
import time
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import regex
from dateutil.parser import parse

from core.clock import DAY
from core.config import Config
from core.config.probes import LogPattern, LogProbe
from core.fact import Fact
from core.text.phrases import count
from facts.probes.shared import Unknown, matching, size, span

# Of each file, the end. A compressed one can only be read from its start.
MAX_BYTES = 32 * 1024 * 1024
ZONE = r"(?P<zone>Z| ?[+-]\d\d:?\d\d)?"
STAMPS = [
    # Syslog; C's ctime; the web servers' access log; ISO 8601 and nginx's error log.
    re.compile(rf"^(?P<minute>[A-Z][a-z]{{2}} [ \d]?\d \d\d:\d\d):\d\d(?=[ .]){ZONE}"),
    re.compile(r"^\[?[A-Z][a-z]{2} (?P<minute>[A-Z][a-z]{2} [ \d]\d \d\d:\d\d):\d\d(?P<zone>)"),
    re.compile(rf"\[(?P<minute>\d\d/[A-Z][a-z]{{2}}/\d{{4}}:\d\d:\d\d):\d\d{ZONE}"),
    re.compile(rf"(?P<minute>\d{{4}}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d)(?::\d\d(?:[.,]\d{{1,9}})?)?{ZONE}"),
]


def log(probe: LogProbe, config: Config) -> list[Fact]:
    start = time.time() - probe.window
    end = time.monotonic() + probe.timeout
    # Unlike `re`, it can stop a pattern that backtracks without end, which would hold up the whole brief.
    patterns = [regex.compile(pattern.match) for pattern in probe.patterns]
    counts: Counter[int | None] = Counter()
    undated, unread = False, []
    for path in matching(probe.path):
        if path.is_dir():
            raise Unknown(f"{path} is a folder: name the files, as in {path}/*.log")
        if path.stat().st_mtime < start:
            continue
        lines, whole = _tail(path)
        dated = list(_dated(lines, path.stat().st_mtime))
        first = next((moment for moment, _ in dated if moment), None)
        undated = undated or (bool(lines) and first is None)
        if not whole and (path.suffix == ".gz" or first is None or first >= start):
            unread.append(path.name)
        for moment, line in dated:
            if (moment or first or start) >= start:
                counts[_first_match(patterns, line, end)] += 1
    if not counts and not probe.may_be_quiet:
        raise Unknown(
            f"nothing was logged to {probe.path} in {span(probe.window)} "
            "(if that is normal, set `may_be_quiet: true`)"
        )
    where = "in a log without times" if undated else f"in {span(probe.window)}"
    facts = [_fact(probe, pattern, counts[index], where) for index, pattern in enumerate(probe.patterns)]
    if unread:
        text = f"only {size(MAX_BYTES)} of {', '.join(unread)} was read, so the counts may be too low"
        facts.append(Fact(probe.name, "UNKNOWN", text))
    return facts


def _first_match(patterns: list[regex.Pattern[str]], line: str, end: float) -> int | None:
    """A line counts once, so an expected kind of line can be listed ahead of a general alarm."""
    for index, pattern in enumerate(patterns):
        if (left := end - time.monotonic()) <= 0:
            raise TimeoutError
        if pattern.search(line, timeout=left):
            return index
    return None


def _fact(probe: LogProbe, pattern: LogPattern, number: int, where: str) -> Fact:
    text = f"{count(number, 'line')} {where}" + (f" ({pattern.note})" if pattern.note and number else "")
    level = pattern.level if number >= pattern.at_least else "OK"
    return Fact(f"{probe.name}: {pattern.name or pattern.match}", level, text)


def _tail(path: Path) -> tuple[list[str], bool]:
    if path.suffix in (".xz", ".bz2", ".zst"):
        raise Unknown(f"{path} cannot be read: of compressed logs, only .gz can")
    skipped = 0 if path.suffix == ".gz" else max(path.stat().st_size - MAX_BYTES, 0)
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
        stream.seek(skipped)
        data = stream.read(MAX_BYTES + 1)
    # Not core.text.decode: a log mixes many programs' bytes, and one bad line must not hide the rest.
    return data.decode(errors="replace").splitlines(), not skipped and len(data) <= MAX_BYTES


def _dated(lines: list[str], written: float) -> Iterator[tuple[float | None, str]]:
    """Pair each line with its time. A line without one, as in a traceback, takes that of the line before."""
    moment = None
    for line in lines:
        stamps = (stamp.search(line, 0, 200) for stamp in STAMPS)
        if stamp := next(filter(None, stamps), None):
            moment = _moment(stamp["minute"], stamp["zone"] or "", written) or moment
        yield moment, line


@lru_cache(maxsize=256)
def _moment(minute: str, zone: str, written: float) -> float | None:
    year = dt.datetime.fromtimestamp(written).year
    text = re.sub(r"(?<=/\d{4}):", " ", minute) + zone
    # Syslog gives no year, so a line is from the last such date before the file was written.
    for assumed in (year, year - 1):
        try:
            moment = parse(text, default=dt.datetime(assumed, 1, 1)).timestamp()
        except (ValueError, OverflowError):
            continue
        if moment <= written + DAY:
            return moment
    return None
