"""STATE/outbox: each day's brief as JSON and HTML, each message as an .eml, and whether it has gone.

A message is DAY-NUMBER-DIGEST.eml. Beside it each channel has an empty "unsent" file, which becomes "sent"
once the channel has taken the message: a rename needs neither the database nor free space.
"""

import datetime as dt
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from brief.delivery.channel import Channel, Receipt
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
        return sorted({day_of(message) for message in self._made()})

    def unsent(self, channel: Channel) -> list[Path]:
        return [message for message in self._messages(_suffix(channel, "unsent")) if message.exists()]

    def is_sent(self, message: Path, channel: Channel) -> bool:
        return _exists(message.with_suffix(_suffix(channel, "sent")))

    def message_for(self, day: dt.date, news: Collection[str]) -> Path:
        """Return the day's latest message if it has told these people all this news, else the next name."""
        made = self._made()
        earlier = [message for message in made if day_of(message) == day]
        # A date comes round again when the clock is set back. Other days' messages tell the two apart.
        others = sum(day_of(message) != day and (day - day_of(message)).days < 7 for message in made)
        readers = self._config.mail and self._config.mail.to
        told = sorted(sha256(each.encode())[:16] for each in [*news, repr((readers, others))])
        digest = sha256(" ".join(told).encode())[:8]
        if earlier and (earlier[-1].stem.endswith(digest) or _told_in(earlier[-1]).issuperset(told)):
            return earlier[-1]
        message = self.file(day, f"-{len(earlier) + 1:03}-{digest}.eml")
        with suppress(OSError):
            self.save(message.with_suffix(".news"), " ".join(told).encode())
        return message

    def keep(self, message: Path, data: bytes, channels: list[Channel]) -> bytes:
        """Save a message, and return it. One saved before is returned instead, for its Message-ID."""
        # An outbox that cannot be written is already on the sheet, and must not stop the delivery.
        with suppress(OSError):
            for channel in channels:
                if not self.is_sent(message, channel):
                    message.with_suffix(_suffix(channel, "unsent")).touch(mode=0o600)
        with suppress(OSError):
            if message.exists():
                return message.read_bytes()
            self.save(message, data)
        return data

    def send(self, message: Path, data: bytes, channel: Channel) -> Receipt:
        """Send a message and record that. Raises DeliveryError."""
        receipt = channel.send(data)
        unsent = message.with_suffix(_suffix(channel, "unsent"))
        with suppress(OSError):
            unsent.touch(mode=0o600)
        with suppress(OSError):
            unsent.replace(message.with_suffix(_suffix(channel, "sent")))
        return receipt

    def _made(self) -> list[Path]:
        # On a full disk, only the mark that it was sent is left of a message.
        return self._messages(".eml", "[.-]sent")

    def _messages(self, *suffixes: str) -> list[Path]:
        try:
            found = [file for suffix in suffixes for file in self.folder.glob(MESSAGES + suffix)]
        except OSError:
            return []
        return sorted({file.with_suffix(".eml") for file in found})


def day_of(message: Path) -> dt.date:
    return dt.date.fromisoformat(message.name[:10])


def _suffix(channel: Channel, stage: str) -> str:
    # Mail's files are named as in state 1.
    return f".{stage}" if channel.name == "mail" else f".{channel.name}-{stage}"


def _told_in(message: Path) -> set[str]:
    with suppress(OSError, ValueError):
        return set(message.with_suffix(".news").read_text().split())
    return set()


def _exists(path: Path) -> bool:
    with suppress(OSError):
        return path.exists()
    return False
