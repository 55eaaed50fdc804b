"""Keeps the index in step with the vault, the inbox and the lanes' sources."""

import os
from pathlib import Path

from core.config import Config
from core.run import Run
from core.text.phrases import count
from facts.folders import Listing, list_files
from facts.formats import READERS
from facts.search.index import Index

PROBLEMS_SHOWN = 3


def refreshed_index(run: Run, remarks: list[str]) -> Index:
    """Update the index within a quarter of the time budget, and say whatever will not be searched."""
    index = Index(run.db)
    listing = _listing(run.config)
    for failure in listing.failures:
        run.fail(f"Not searched: {failure}")
    if waiting := index.update(listing.files, go_on=lambda: run.seconds_left() > run.step.budget * 0.75):
        run.hold(f"Not searched: {count(waiting, 'older file')}, still to be indexed. Ask again")
    problems = index.problems() + [f"{path} is {why}." for path, why in listing.passed_over]
    remarks += [f"Not searched: {problem}" for problem in problems[:PROBLEMS_SHOWN]]
    if len(problems) > PROBLEMS_SHOWN:
        remarks.append(f"Not searched: {count(len(problems) - PROBLEMS_SHOWN, 'more file')}.")
    return index


def _listing(config: Config) -> Listing:
    roots = [config.vault, *([config.ingest.inbox] if config.ingest else [])]
    failures: list[str] = []
    for name, lane in config.lanes.items():
        for source in lane.sources:
            if name == "codebase-sentinel" and os.path.lexists(source / ".git"):
                roots += _documents_in(source, failures)
            else:
                roots.append(source)
    # Drafts are skipped: what a model wrote must not come back as evidence.
    listing = list_files(roots, skip=[config.home, config.state, config.drafts_folder])
    return listing._replace(failures=listing.failures + failures)


def _documents_in(repository: Path, failures: list[str]) -> list[Path]:
    """Only tracked files, so that a virtual environment or a build does not fill the index."""
    from core.git import GitError, git

    try:
        names = git(repository, "ls-files", "-z", timeout=10).out.split(b"\0")
    except GitError as error:
        failures.append(f"{repository}: {error}")
        return []
    files = [repository / name for name in map(os.fsdecode, names) if name.lower().endswith(tuple(READERS))]
    return [file for file in files if file.is_file() and not file.is_symlink()]
