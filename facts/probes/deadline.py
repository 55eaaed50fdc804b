"""Work that is given up at a deadline, even when it is stuck in the kernel on a dead mount."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

Result = TypeVar("Result")


class Task(Generic[Result]):
    def __init__(self, work: Callable[[], Result], seconds: float) -> None:
        self._end = time.monotonic() + seconds
        self._future: Future[Result] = Future()
        # Not a thread pool, which waits for its threads when the program ends.
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def result(self) -> Result:
        """Return what the work returned, raise what it raised, or raise TimeoutError."""
        return self._future.result(max(self._end - time.monotonic(), 0))

    def _run(self, work: Callable[[], Result]) -> None:
        try:
            self._future.set_result(work())
        except Exception as error:
            self._future.set_exception(error)
