"""Freshness of backups, and STATUS files that other jobs leave."""

import re
import time
from pathlib import Path

from core import clock
from core.config import Config
from core.config.probes import FreshnessProbe, StatusProbe
from core.fact import Fact, Level
from core.text.decoding import decode
from core.text.phrases import shorten
from facts.probes.shared import BEST_FIRST, Unknown, explain, matching, size, span

MAX_STATUS_BYTES = 256 * 1024
GOOD = "PASS|PASSED|OK|SUCCESS"
WORDS: dict[Level, str] = {
    "OK": GOOD,
    "WARN": "WARN|WARNING|PARTIAL|DEGRADED",
    "UNKNOWN": "UNKNOWN|RUNNING|PENDING|SKIPPED",
    "FAIL": "FAIL|FAILED|FAILURE|ERROR|CRITICAL",
}
# A tally such as "FAILED: 0" or "0 FAILED" is no verdict.
ZERO_TALLY = re.compile(r"\b[A-Za-z]{2,10}\"?[:=] ?0(?![\w:.-])|(?<![\w:.=-])(?<![:=] )0 [A-Za-z]{2,10}\b")
NO_TROUBLE = re.compile(rf"""(?:{WORDS["FAIL"]})"?[:=] ?(?:false|null|none|no|"")(?![\w ])""", re.IGNORECASE)
# These fail in any case and at any place, so that an OK beside them cannot win.
BAD_NEWS = re.compile(
    rf'\bnot (?:{GOOD})\b|\b(?:{GOOD})"?[:=] ?"?(?:false|no)\b(?! )|\bfailed\b', re.IGNORECASE
)
# A count above zero, or a list that is not empty: `"errors": 3`, `2 failures`, `"errors": ["disk full"]`.
SOME_TROUBLE = re.compile(
    r"""(?<![^\W_])(?:errors?|failures?|fails)(?:_?count)?"?[:=] ?"?(?:[1-9]\d*+(?![\w:.-])|\[(?! ?\]))"""
    r"|(?<![\w:.=-])[1-9]\d*+ (?:errors?|failures?)\b",
    re.IGNORECASE,
)
# A backup job writes these beside the backup, even when it fails.
SIDE_FILE = re.compile(
    r"(?:^|[._-])(?:logs?|lock|pid|status|tmp|temp|part|partial|incomplete|err|out|md5|sha\d*)(?:sums?)?"
    r"(?:[._-][\d._-]*)?(?:\.txt|\.json|\.log)?$|\.log\.(?:\d+\.)?gz$|^(?:readme(?:\.\w+)?|thumbs\.db|desktop\.ini)$",
    re.IGNORECASE,
)


def freshness(probe: FreshnessProbe, config: Config) -> list[Fact]:
    paths = matching(probe.path)
    if paths == [probe.path] and probe.path.is_dir():
        # A folder's own time changes when a backup is deleted, too.
        paths = [path for path in probe.path.iterdir() if not path.name.startswith(".") and path.exists()]
    if not paths:
        raise Unknown(f"{probe.path} is empty. Is its disk mounted?")
    backups = [path for path in paths if not SIDE_FILE.search(path.name)]
    newest = max(backups or paths, key=lambda path: path.stat().st_mtime)
    age = _age(newest)
    text = f"{newest.name} is {span(age)} old"
    if age > probe.max_age:
        return [Fact(probe.name, "FAIL", f"{text}; the limit is {span(probe.max_age)}")]
    if newest.is_dir():
        is_empty = probe.min_bytes and next(newest.iterdir(), None) is None
        return [Fact(probe.name, "FAIL", f"{text}, but empty") if is_empty else Fact(probe.name, "OK", text)]
    length = newest.stat().st_size
    if length < probe.min_bytes:
        return [Fact(probe.name, "FAIL", f"{text}, but holds only {size(length)}")]
    return [Fact(probe.name, "OK", f"{text}, {size(length)}")]


def status(probe: StatusProbe, config: Config) -> list[Fact]:
    facts = []
    fixed = next(place for place in probe.path.parents if place.is_dir())
    for path in matching(probe.path):
        name = probe.name if path == probe.path else f"{probe.name} {path.relative_to(fixed)}"
        try:
            facts.append(Fact(name, *_read_status(path, probe.max_age)))
        except (Unknown, OSError) as error:
            facts.append(Fact(name, "UNKNOWN", explain(error)))
    return facts


def _read_status(path: Path, max_age: float) -> tuple[Level, str]:
    age = _age(path)
    with path.open("rb") as stream:
        data = stream.read(MAX_STATUS_BYTES + 1)
    if len(data) > MAX_STATUS_BYTES:
        raise Unknown(f"{path} is over {MAX_STATUS_BYTES // 1024} kB: use a `log` probe for it")
    verdicts = [(level, line) for line in (decode(data) or "").splitlines() for level in _verdicts(line)]
    if not verdicts:
        raise Unknown(f"{path} says neither PASS nor FAIL")
    level, line = max(verdicts, key=lambda verdict: BEST_FIRST.index(verdict[0]))
    text = f"“{shorten(line, 160)}”, written {span(age)} ago"
    if age > max_age and level != "FAIL":
        return "UNKNOWN", f"stale: {text}; the limit is {span(max_age)}"
    return level, text


def _verdicts(line: str) -> list[Level]:
    line = NO_TROUBLE.sub("", ZERO_TALLY.sub("", line))
    if BAD_NEWS.search(line):
        return ["FAIL"]
    levels = [level for level, words in WORDS.items() if _says(words, line)]
    return [*levels, "WARN"] if SOME_TROUBLE.search(line) else levels


def _says(words: str, line: str) -> bool:
    """Find a verdict: in capitals anywhere, or in any case at the start of the line or after a colon."""
    in_capitals = re.search(rf"(?<![\w/-])({words})(?![\w/-])", line)
    return bool(in_capitals or re.search(rf"(?:^|[:=])\W{{0,6}}({words})(?![\w/-])", line, re.IGNORECASE))


def _age(path: Path) -> float:
    age = time.time() - path.stat().st_mtime
    if age < -clock.SLACK:
        raise Unknown(f"{path} is dated {span(-age)} in the future: check the clocks")
    return age
