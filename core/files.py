"""Writing a file so that a reader, a crash or a full disk never sees half of it."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@contextmanager
def staged(path: Path, data: bytes, mode: int = 0o666, *, sole_writer: bool = False) -> Iterator[None]:
    """Put the data on disk beside `path`, run the block, and only then move it into place."""
    # The name is fixed, so that the next write replaces what a killed one left.
    # A sole writer uses one name for all the files of a folder.
    name = "draft" if sole_writer else sha256(os.fsencode(path.name))[:12]
    draft = path.with_name(f".{name}.nightlanes.tmp")
    try:
        draft.unlink(missing_ok=True)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        yield
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_file(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Replace a file outside the vault, whole or not at all."""
    with staged(path, data, mode):
        pass
