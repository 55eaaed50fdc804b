"""A file's content as a commit holds it."""

import datetime as dt
import hashlib
import re
from collections.abc import Collection
from pathlib import Path

from core import clock
from core.git import GitError
from core.text.decoding import decode
from core.text.secrets import mask
from facts.repository.checkout import Checkout, on_disk, printable
from facts.source import Line, Source, UnreadableSource

# A larger file is reported, and not read.
HUGE = 5_000_000


def sizes(checkout: Checkout, objects: Collection[str]) -> dict[str, int]:
    """Return the size of each object that the repository has."""
    if checkout.partial and objects:
        # `cat-file` dies on an object that it may not fetch, and only this command never tries to.
        options = ("--objects", "--no-walk", "--filter=tree:0", "--missing=allow-any", "--ignore-missing")
        objects = checkout.git("rev-list", *options, "--stdin", lines=objects).decode().split()
    rows = checkout.git("cat-file", "--batch-check", lines=objects).decode().splitlines() if objects else []
    return {fields[0]: int(fields[2]) for row in rows if len(fields := row.split()) == 3}


def contents(checkout: Checkout, blobs: Collection[str]) -> dict[str, bytes]:
    out = checkout.git("cat-file", "--batch", lines=blobs) if blobs else b""
    found, position = {}, 0
    for blob in blobs:
        start = out.index(b"\n", position) + 1
        size = out[position:start].split()[-1]
        if not size.isdigit():
            raise GitError(f"object {blob} is missing")
        found[blob] = out[start : start + int(size)]
        position = start + int(size) + 1
    return found


def rows_in(data: bytes) -> list[str]:
    """Return the lines as git numbers them; none for a binary file."""
    text = decode(data)
    return [] if text is None else text.replace("\r\n", "\n").split("\n")


def as_source(checkout: Checkout, name: str, rows: list[str], date: dt.date | None = None) -> Source:
    # Masked as one text, because a private key spans lines.
    masked = mask("\n".join(rows))
    lines = tuple(Line(number, row) for number, row in enumerate(masked.split("\n"), 1) if row.strip())
    digest = hashlib.sha256(masked.encode(errors="replace")).hexdigest()
    path = Path(printable(checkout.path), name)
    return Source(path, digest, "code", name, lines, date or clock.today(), dated=False)


def source_at(checkout: Checkout, commit: str, name: str) -> Source:
    """Read a file as of a commit. Raises UnreadableSource if it is not there, and GitError."""
    if not re.fullmatch(r"[0-9a-f]{7,64}", commit) or not sizes(checkout, [commit]):
        raise UnreadableSource(f"is cited at commit {commit[:12]}, which the repository does not have.")
    entry = checkout.git("ls-tree", "-l", "-z", commit, "--", on_disk(name)).split(b"\t")[0].decode().split()
    if entry[1:2] != ["blob"] or not entry[3].isdigit():
        raise UnreadableSource(f"is not a file in commit {commit[:12]}.")
    if int(entry[3]) > HUGE:
        raise UnreadableSource(f"is larger than the limit of {HUGE // 10**6} MB.")
    return as_source(checkout, name, rows_in(contents(checkout, [entry[2]])[entry[2]]))
