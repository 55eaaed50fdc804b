"""Takes a message through every channel at once, so that a slow or broken one costs only itself."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from brief.delivery.channel import Channel, DeliveryError, Refused
from brief.delivery.outbox import Outbox
from core import deadline


@dataclass
class Posted:
    channel: Channel
    summary: str = ""
    trouble: str = ""
    # The message has yet to go.
    held: bool = False


def post(outbox: Outbox, channels: list[Channel], message: Path, data: bytes) -> list[Posted]:
    tasks = [deadline.start(partial(_post, outbox, channel, message, data)) for channel in channels]
    return [task.result() for task in tasks]


def _post(outbox: Outbox, channel: Channel, message: Path, data: bytes) -> Posted:
    if outbox.is_sent(message, channel):
        return Posted(channel, f"Nothing new, so nothing was {channel.verb}")
    try:
        # Older ones only ever go ahead of a new one, so that the last to arrive is the one that holds.
        refusal = _send_earlier(outbox, channel, message)
        receipt = outbox.send(message, data, channel)
    except (DeliveryError, OSError) as error:
        kept = " It is kept, and the next brief tries again." if message in outbox.unsent(channel) else ""
        return Posted(channel, trouble=f"The brief was not {channel.verb}: {error}{kept}", held=True)
    return Posted(channel, receipt.summary, receipt.warning or refusal)


def _send_earlier(outbox: Outbox, channel: Channel, newest: Path) -> str:
    """Send what is still unsent, oldest first. Say why one did not go: it holds up no later one."""
    refusal = ""
    for message in outbox.unsent(channel):
        try:
            if message != newest:
                outbox.send(message, message.read_bytes(), channel)
        except (Refused, OSError) as error:
            refusal = f"An earlier brief was not {channel.verb}: {error}"
    return refusal
