"""What every way of delivering a brief has in common."""

from dataclasses import dataclass
from typing import Protocol

from core.errors import Held


class DeliveryError(Held):
    """The channel does not work now. The message says why and what to do."""


class Refused(DeliveryError):
    """The channel did not take this message, but may take another."""


@dataclass(frozen=True)
class Receipt:
    # For the step's summary: "Mailed to me@example.com".
    summary: str
    # What went wrong although the message has gone, so that sending again would double it.
    warning: str = ""


class Channel(Protocol):
    # In `doctor`, on the fact sheet and in the outbox's file names.
    name: str
    # Completes "The brief was not …".
    verb: str

    def send(self, message: bytes) -> Receipt:
        """Deliver a message of the outbox within a time limit, or raise DeliveryError."""

    def check(self) -> str:
        """Say what was found without sending anything, or raise DeliveryError."""
