"""Tells of each source that holds no files. One that used to may be a disk that is not mounted."""

import os
from collections.abc import Collection
from itertools import takewhile
from pathlib import Path

from facts.folders import list_files
from lanes.runner.job import Job


def note_empty_sources(job: Job, present: Collection[str], gone: Collection[str]) -> set[str]:
    """Return the gone files that the lane must remember, so that this is told again each night."""
    kept: set[str] = set()
    for source in job.paths:
        folder = _fixed_part(source)
        if folder == source:
            is_empty = not _inside(folder, present)
        else:
            is_empty = not list_files([source], [job.run.config.home, job.run.config.state]).files
        if not is_empty:
            continue
        name = f"{job.lane.name}: {source}" if job.paths[1:] else f"{job.lane.name}: sources"
        if held := _inside(folder, gone):
            kept.update(held)
            advice = "Is its disk mounted? If you emptied it, put a file in it or take it out of `sources`."
            job.run.note(name, "UNKNOWN", f"{source} is now empty. {advice}")
        else:
            job.run.note(name, "INFO" if present else "WARN", f"there is nothing to read in {source}")
    return kept


def _fixed_part(source: Path) -> Path:
    """Return the source itself, or the folder in which its pattern starts."""
    if source.exists():
        return source
    return Path(*takewhile(lambda part: not set(part) & set("*?["), source.parts))


def _inside(folder: Path, paths: Collection[str]) -> list[str]:
    prefix = os.path.realpath(folder).rstrip(os.sep) + os.sep
    return [path for path in paths if (path + os.sep).startswith(prefix)]
