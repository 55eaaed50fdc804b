"""The one door for starting processes: no shell, a deadline, and a cap on output."""

import contextlib
import os
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

MAX_OUTPUT = 64 * 1024 * 1024


class ProcessError(Exception):
    """The program could not start, or did not finish in time."""


@dataclass(frozen=True)
class Finished:
    code: int
    out: bytes
    err: str
    # It printed more than the limit, and was stopped.
    cut: bool = False

    @property
    def text(self) -> str:
        return self.out.decode(errors="replace")


def run(
    command: Sequence[str | Path],
    *,
    timeout: float,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
    limit: int = MAX_OUTPUT,
) -> Finished:
    with contextlib.ExitStack() as stack:
        try:
            feed: IO[bytes] | int = subprocess.DEVNULL
            if stdin:
                feed = stack.enter_context(tempfile.TemporaryFile())
                feed.write(stdin)
                feed.seek(0)
            pipe = subprocess.PIPE
            # Its own session: no password prompt can reach a terminal, and its children die with it.
            process = subprocess.Popen(
                command, cwd=cwd, env=env, stdin=feed, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise ProcessError(f"{command[0]} could not be started: {error.strerror}") from None
        stack.enter_context(process)
        stack.callback(_stop, process)
        try:
            return _collect(process, time.monotonic() + timeout, limit)
        except subprocess.TimeoutExpired:
            raise ProcessError(f"{command[0]} did not finish in {timeout:.0f} s") from None


def run_attached(command: Sequence[str | Path]) -> int:
    """Run a person's own command with our input and output, and return its exit code."""
    try:
        return subprocess.call(command)
    except OSError as error:
        raise ProcessError(f"{command[0]} could not be started: {error.strerror}") from None


@contextlib.contextmanager
def beside(command: Sequence[str | Path]) -> Iterator[None]:
    """Keep a program running meanwhile."""
    nowhere = subprocess.DEVNULL
    try:
        process = subprocess.Popen(
            command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
        )
    except OSError as error:
        raise ProcessError(f"{command[0]} could not be started: {error.strerror}") from None
    try:
        yield
    finally:
        _stop(process)


def _collect(process: subprocess.Popen[bytes], deadline: float, limit: int) -> Finished:
    out, err = bytearray(), bytearray()
    with selectors.DefaultSelector() as selector:
        for stream, buffer in ((process.stdout, out), (process.stderr, err)):
            assert stream
            selector.register(stream, selectors.EVENT_READ, buffer)
        while selector.get_map():
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(process.args, 0)
            for key, _ in selector.select(deadline - time.monotonic()):
                if chunk := os.read(key.fd, 1 << 16):
                    key.data.extend(chunk)
                else:
                    selector.unregister(key.fileobj)
            if len(out) + len(err) > limit:
                return Finished(-1, bytes(out), err.decode(errors="replace"), cut=True)
    code = process.wait(max(deadline - time.monotonic(), 0.1))
    return Finished(code, bytes(out), err.decode(errors="replace").strip())


def _stop(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is not None:
        return
    # SIGTERM first, so that git removes its lock files.
    for request in (signal.SIGTERM, signal.SIGKILL):
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            os.killpg(process.pid, request)
            process.wait(1)
