"""The `brief.command` channel: hands the brief to the person's own program, as data."""

import os
import shutil
from pathlib import Path

from brief.delivery.channel import DeliveryError, Receipt, Refused
from brief.delivery.message import contents_of
from core import process
from core.text.phrases import shorten

SECONDS = 60


class Command:
    name = "command"
    verb = "handed to `brief.command`"

    def __init__(self, words: list[str], folder: Path | None) -> None:
        self._words = words
        self._folder = folder
        # Only the program is ever named: its arguments often hold a private address.
        self._program = words[0]

    def send(self, message: bytes) -> Receipt:
        subject, status, text = contents_of(message)
        # Not as arguments, where a subject could pass for an option and other users could read it.
        env = {**os.environ, "NIGHTLANES_SUBJECT": subject, "NIGHTLANES_STATUS": status}
        try:
            done = process.run(self._words, timeout=SECONDS, cwd=self._folder, env=env, stdin=text.encode())
        except process.ProcessError as error:
            raise DeliveryError(f"{error}.") from None
        if done.code:
            said = shorten(done.err or done.text, 200).rstrip(".") or "it did not say why"
            raise Refused(f"{self._program} ended with code {done.code}: {said}.")
        return Receipt(f"Handed to {Path(self._program).name}")

    def check(self) -> str:
        found = shutil.which(self._program)
        if not found:
            raise DeliveryError(f"{self._program} cannot be run. Correct `brief.command`, or use `chmod +x`.")
        return f"The brief is handed to {found}."
