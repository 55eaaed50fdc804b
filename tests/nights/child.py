"""Runs a command in a process of its own, at a chosen time, and stops it before each side effect.

At each such point the test may kill it, fill its disk, or do something else meanwhile.
"""

import multiprocessing
import os
import pkgutil
import resource
import sqlite3
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import time_machine

from tests.support.home import PACKAGES, PROJECT

LONGEST_SILENCE = 120

# Forked from a server that has done the imports, a step starts in milliseconds.
_processes = multiprocessing.get_context("forkserver")
_modules = [
    module.name for name in PACKAGES for module in pkgutil.walk_packages([str(PROJECT / name)], f"{name}.")
]
_processes.set_forkserver_preload(
    ["pytest", __name__, *(name for name in _modules if "builtin_" not in name and "__main__" not in name)]
)


@dataclass
class Point:
    number: int
    # sql, open, os.rename, os.remove, socket.connect or subprocess.Popen.
    kind: str
    subject: str
    kill: Callable[[], None]
    fills_disk: bool = False


def run(home, words, now, meddle):
    """Return the command's Result, or None if it was killed. `meddle` is called with each Point."""
    ours, theirs = _processes.Pipe()
    process = _processes.Process(target=_main, args=(home, words, now.timestamp(), dict(os.environ), theirs))
    process.start()
    theirs.close()
    number = 0
    try:
        while True:
            assert ours.poll(LONGEST_SILENCE), f"{words} hangs"
            kind, subject = ours.recv()
            if kind == "result":
                return subject
            point = Point(number, kind, subject, kill=lambda: (process.kill(), process.join()))
            meddle(point)
            if process.exitcode:
                return None
            ours.send(point.fills_disk)
            number += 1
    finally:
        process.kill()
        process.join()
        ours.close()


def _main(home, words, now, environment, test):
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    time_machine.travel(now).start()
    sys.dont_write_bytecode = True
    # Whatever is private must be so by the product's own doing.
    os.umask(0)
    turn = threading.Lock()

    def reach(kind, subject):
        with turn:
            test.send((kind, str(subject)))
            if test.recv():
                # From here on, this process cannot write a byte to any file.
                resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    def audit(event, arguments):
        if event in ("os.rename", "socket.connect", "subprocess.Popen"):
            reach(event, arguments[1])
        elif event == "os.remove" or (event == "open" and arguments[2] & os.O_WRONLY):
            reach(event, arguments[0])

    def traced(*arguments, connect=sqlite3.connect, **options):
        def statement(sql):
            # A kill inside a transaction is the same as one before it.
            with suppress(sqlite3.ProgrammingError):
                if not db.in_transaction and sql.lstrip().startswith(("BEGIN", "INS", "UPD", "REP", "DEL")):
                    reach("sql", sql[:80])

        db = connect(*arguments, **options)
        db.set_trace_callback(statement)
        return db

    sqlite3.connect = traced
    sys.addaudithook(audit)
    result = home.run(*words)
    with turn:
        test.send(("result", result))
