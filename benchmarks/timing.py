"""Runs a program and measures it."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

from benchmarks.settings import Broken, Row

# A child's peak memory starts from its parent's, so the parent has to be a small process.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
seconds = time.perf_counter() - start
figures = [os.waitstatus_to_exitcode(status), seconds, used.ru_utime + used.ru_stime, used.ru_maxrss]
with open(sys.argv[1], "w") as file:
    print(figures, file=file)
"""
RSS_UNITS_A_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024


@dataclass(frozen=True)
class Timed:
    seconds: float
    cpu: float
    megabytes: float
    output: str

    @property
    def printed(self) -> Row:
        return dict(json.loads(self.output))

    def figures(self) -> Row:
        return {"seconds": self.seconds, "cpu": self.cpu, "megabytes": self.megabytes}


def timed(
    command: Sequence[str | Path], folder: Path, codes: Sequence[int] = (0,), **environment: str
) -> Timed:
    """Run a command in a folder. An exit code outside `codes` is no measurement, and raises Broken."""
    with NamedTemporaryFile() as figures:
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-c", LAUNCHER, figures.name, *command],
            cwd=folder,
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        code, seconds, cpu, peak = json.loads(figures.read() or "[127, 0, 0, 0]")
    if code not in codes:
        said = (done.stdout + done.stderr).strip()[-1500:]
        raise Broken(f"`{' '.join(map(str, command))}` ended with {code}: {said}")
    return Timed(seconds, cpu, peak / RSS_UNITS_A_MEGABYTE, done.stdout)


def median(run: Callable[[], Timed]) -> Timed:
    """Return the middle of three runs, for a command that does the same each time."""
    return sorted((run() for _ in range(3)), key=lambda done: done.seconds)[1]
