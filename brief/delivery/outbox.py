"""STATE/outbox: each day's brief as JSON and HTML, each message as an .eml, and whether it has gone.

A message is DAY-NUMBER-DIGEST.eml. Beside it an empty .unsent file becomes .sent once a server has
accepted it: a rename needs neither the database nor free space.
"""

import datetime as dt
import time
from contextlib import suppress
from pathlib import Path

from brief.delivery import mail
from core import state
from core.config import Config
from core.files import sha256, write_file

MESSAGES = "????-??-??-[0-9][0-9][0-9]-*"


class Outbox:
    def __init__(self, config: Config) -> None:
        self._config = config
        self.folder = config.state / "outbox"

    def file(self, day: dt.date, suffix: str) -> Path:
        return self.folder / f"{day}{suffix}"

    def save(self, path: Path, data: bytes) -> None:
        state.private_folder(self._config.state, self.folder.name)
        write_file(path, data, mode=0o600)

    def days(self) -> list[dt.date]:
        """Return the days whose brief got as far as a message."""
        return sorted({day_of(message) for message in self._messages(".eml", ".sent")})

    def unsent(self) -> list[Path]:
        return [message for message in self._messages(".unsent") if message.exists()]

    def message_for(self, day: dt.date, news: str) -> Path:
        """Return the day's latest message if it tells this news to these people, else the next name."""
        digest = sha256(repr((news, self._config.mail and self._config.mail.to)).encode())[:8]
        earlier = [message for message in self._messages(".eml", ".sent") if day_of(message) == day]
        if earlier and earlier[-1].stem.endswith(digest):
            return earlier[-1]
        return self.file(day, f"-{len(earlier) + 1:03}-{digest}.eml")

    def is_sent(self, message: Path) -> bool:
        return _exists(message.with_suffix(".sent"))

    def keep(self, message: Path, data: bytes) -> bytes:
        """Save a message, and return it. One saved before is returned instead, for its Message-ID."""
        # An outbox that cannot be written is already on the sheet, and must not stop the mail.
        with suppress(OSError):
            if message.exists():
                return message.read_bytes()
            if self._config.mail and not self.is_sent(message):
                message.with_suffix(".unsent").touch(mode=0o600)
            self.save(message, data)
        return data

    def send(self, message: Path, data: bytes, until: float) -> list[str]:
        """Send a message and record that. Return the refused addresses; raise MailError."""
        assert self._config.mail
        refused = mail.send(self._config.mail, data, until - time.monotonic())
        with suppress(OSError):
            message.with_suffix(".unsent").touch(mode=0o600)
        with suppress(OSError):
            message.with_suffix(".unsent").replace(message.with_suffix(".sent"))
        return refused

    def _messages(self, *suffixes: str) -> list[Path]:
        try:
            found = [file for suffix in suffixes for file in self.folder.glob(MESSAGES + suffix)]
        except OSError:
            return []
        return sorted({file.with_suffix(".eml") for file in found})


def day_of(message: Path) -> dt.date:
    return dt.date.fromisoformat(message.name[:10])


def _exists(path: Path) -> bool:
    with suppress(OSError):
        return path.exists()
    return False
