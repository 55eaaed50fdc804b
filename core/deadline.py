"""Work that may hang in a system call, such as a read from a dead mount or a name look-up."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")


def start(work: Callable[[], Result]) -> Future[Result]:
    """Run work on a thread that, unlike an executor's, cannot keep the process from exiting."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def within(seconds: float, work: Callable[[], Result]) -> Result:
    """Return what work returns, or raise TimeoutError and leave it behind."""
    return start(work).result(max(seconds, 0))
