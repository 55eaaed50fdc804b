"""What a Mac needs so that a night can run unattended. Elsewhere, none of this does anything."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from core import process

CAFFEINATE = "/usr/bin/caffeinate"
# From <sys/resource.h>.
IOPOL_TYPE_VFS_MATERIALIZE_DATALESS_FILES = 3
IOPOL_SCOPE_PROCESS = 0
IOPOL_MATERIALIZE_DATALESS_FILES_ON = 2


def is_mac() -> bool:
    return sys.platform == "darwin"


def fetch_cloud_files() -> None:
    """Have a read fetch a file that iCloud has taken off the disk. Under cron it would fail instead."""
    # The policy passes to children, such as git.
    if is_mac() and (set_policy := getattr(ctypes.CDLL(None), "setiopolicy_np", None)):
        set_policy(
            IOPOL_TYPE_VFS_MATERIALIZE_DATALESS_FILES,
            IOPOL_SCOPE_PROCESS,
            IOPOL_MATERIALIZE_DATALESS_FILES_ON,
        )


@contextmanager
def awake() -> Iterator[None]:
    """Keep the machine from falling asleep by itself meanwhile."""
    with ExitStack() as stack:
        if is_mac():
            # -s also holds a wake with the display off, on mains power. -w lets go if we are killed.
            with suppress(process.ProcessError):
                stack.enter_context(process.beside([CAFFEINATE, "-i", "-s", "-w", str(os.getpid())]))
        yield
