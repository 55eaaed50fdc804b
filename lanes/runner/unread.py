"""Finds out which of a lane's files hold unread text, without a model."""

import datetime as dt
import hashlib
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from core.clock import DAY
from core.state import transaction
from core.text.phrases import count
from facts.first_look import FirstLook
from facts.folders import File, list_files, without_bad_names
from facts.formats import reader_for
from facts.ledger import READ, UNREAD, Entry, Ledger
from facts.passages import in_pieces, word_count
from facts.source import Source, UnreadableSource
from lanes.runner.empty_sources import note_empty_sources
from lanes.runner.job import Job
from lanes.runner.passed_over import name_unread, unread_fact

FILES_A_TRANSACTION = 200
# So many lines in common make a file a copy of another.
COPIED_LINES = 8


def examine_files(job: Job, ledger: Ledger) -> list[Entry]:
    """Return an up-to-date entry for each readable file, the most recent first."""
    run = job.run
    skip = [run.config.home, run.config.state]
    listing = without_bad_names(list_files(job.paths, skip=skip))
    for failure in listing.failures:
        job.failure(failure.encode(errors="backslashreplace").decode())
    known, outdated = ledger.files(), ledger.outdated()
    first_look = _first_look(job, [file.path for file in listing.files if file.path not in known], skip)
    contents = {entry.sha256 for entry in known.values()}
    any_gone = not run.step.one_off and bool(known.keys() - {file.path for file in listing.files})
    changed = [
        file
        for file in listing.files
        if file.path not in known
        or file.path in outdated
        or not file.is_unchanged(known[file.path].size, known[file.path].mtime_ns)
    ]

    def depths_of(file: File, source: Source) -> list[int]:
        keys, before = ledger.keys(source), known.get(file.path)
        if before and file.path in outdated:
            _carry_over(ledger, source, keys[: _lines_as_before(source, before)], before.depth)
        elif not (before or source.dated or source.sha256 in contents):
            _set_apart(ledger, source, keys, may_be_renamed=any_gone)
        depths = ledger.depths(keys)
        _note_days(ledger, file, source, keys, depths, is_known=bool(before and before.sha256))
        return depths

    changed.sort(key=lambda file: -file.mtime_ns)
    named = len(job.report.facts)
    for start in range(0, len(changed), FILES_A_TRANSACTION):
        if run.seconds_left() < run.step.budget / 2:
            job.outage(f"{count(len(changed) - start, 'file')} not opened yet: the time budget ran out")
            break
        entries = [
            _examine(job, ledger, file, depths_of) for file in changed[start : start + FILES_A_TRANSACTION]
        ]
        with job.storing() if len(job.report.facts) > named else transaction(run.db):
            for entry in entries:
                ledger.save(entry)
                first_look.opened(entry, known.get(entry.path), seen_elsewhere=entry.sha256 in contents)
        known |= {entry.path: entry for entry in entries}
    present = [known[file.path] for file in listing.files if file.path in known]
    if not (run.step.one_off or listing.failures):
        paths = {file.path for file in listing.files}
        gone = known.keys() - paths
        with transaction(run.db):
            ledger.remove(gone - note_empty_sources(job, paths, gone))
        _note_silence(job, listing.files)
    job.fact("Sources", "OK", f"{count(len(listing.files), 'file')}, {len(changed):,} new or changed")
    name_unread(job, listing, [(entry.path, entry.problem) for entry in present if entry.problem])
    return sorted((entry for entry in present if not entry.problem), key=lambda e: e.date, reverse=True)


def open_source(path: str, me: str = "", *, with_quoted: bool = False) -> Source:
    from facts.readers import read_source

    return in_pieces(read_source(Path(path), me=me, with_quoted=with_quoted))


def entry_for(file: File | Entry, source: Source, depths: list[int]) -> Entry:
    depth = min(depths, default=READ)
    left = 0
    if depth != READ:
        left = sum(word_count(line) for line, each in zip(source.lines, depths, strict=True) if each == depth)
    date = max(map(source.date_of, source.lines), default=source.date)
    return Entry(file.path, file.size, file.mtime_ns, source.sha256, str(date), depth, left)


def _first_look(job: Job, unknown: list[str], skip: list[Path]) -> FirstLook:
    """Paths on the command line are a first look too, unless they are in a source that has had one."""
    run = job.run
    settings = run.config.lanes.get(job.lane.name)
    sources = settings.sources if settings else []
    first_look = FirstLook(run.db, job.lane.name, job.lane.edition)
    if run.step.one_off or first_look.are_new(sources):
        first_look.begin(sources, unknown, skip)
        if not run.step.one_off:
            first_look.finish(sources, skip)
    return first_look


def _note_days(
    ledger: Ledger, file: File, source: Source, keys: list[int], depths: list[int], *, is_known: bool
) -> None:
    """A line that its file does not date is from the day of the save that brought it."""
    undated = [each for each in zip(source.lines, keys, depths, strict=True) if not source.dates(each[0])]
    # A renamed file is known by its lines.
    has_grown = is_known or any(depth > UNREAD and not line.quoted for line, _, depth in undated)
    saved = dt.date.fromtimestamp(file.mtime_ns // 10**9)
    days = {
        key: saved if has_grown else source.date_of(line) for line, key, depth in undated if depth == UNREAD
    }
    ledger.note_days(days, anew=not is_known)


def _lines_as_before(source: Source, before: Entry) -> int:
    """Return how many of its first lines are surely those of the file as it was last seen."""
    if before.sha256 == source.sha256:
        return len(source.lines)
    if reader_for(before.path) not in ("text", "captions"):
        return 0
    try:
        start = source.path.read_bytes()[: before.size]
    except OSError:
        return 0
    rows = start.count(b"\n") if hashlib.sha256(start).hexdigest() == before.sha256 else 0
    return sum(line.number <= rows for line in source.lines)


def _carry_over(ledger: Ledger, source: Source, keys: list[int], depth: int) -> None:
    """Give lines whose keys have changed the depth that their whole file had reached."""
    ledger.mark(
        source, [key for key, own in zip(keys, ledger.depths(keys), strict=True) if own < depth], depth
    )


def _set_apart(ledger: Ledger, source: Source, keys: list[int], *, may_be_renamed: bool) -> None:
    """With no date in their keys, a new file's lines would pass for the same words in any other file."""
    days = [line.date for line in source.lines]
    depths = ledger.depths(keys)
    shared = [key for key, day, depth in zip(keys, days, depths, strict=True) if depth > UNREAD and not day]
    is_same_text = 2 * len(shared) >= len(keys) and (may_be_renamed or len(shared) >= COPIED_LINES)
    if not is_same_text:
        ledger.unmark(shared)


def _examine(job: Job, ledger: Ledger, file: File, depths_of: Callable[[File, Source], list[int]]) -> Entry:
    try:
        source = open_source(file.path, job.run.config.my_name, with_quoted=True)
    except UnreadableSource as error:
        job.report.facts.append(unread_fact(file.path, str(error)))
        return Entry(file.path, file.after(error).size, file.mtime_ns, "", "", READ, 0, str(error))
    for warning in source.warnings:
        job.fact(source.path.name, "INFO", warning)
    depths = [READ] * len(source.lines) if source.generated else depths_of(file, source)
    return entry_for(file, ledger.with_days(source), depths)


def _note_silence(job: Job, files: list[File]) -> None:
    name = f"{job.lane.name}: sources"
    if not files:
        return
    days = sorted({file.mtime_ns // 10**9 // DAY for file in files})[-12:]
    usual = max((later - earlier for earlier, later in pairwise(days)), default=0)
    silent = int(time.time()) // DAY - days[-1]
    if len(days) >= 5 and silent > max(2 * usual, 6):
        # After two months the silence is no longer worth a warning.
        text = f"nothing new for {silent} days; the longest recent gap was {count(usual, 'day')}"
        job.run.note(name, "WARN" if silent < 60 else "INFO", text)
