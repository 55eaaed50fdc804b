"""The channels that a config turns on."""

from brief.delivery.channel import Channel
from brief.delivery.command import Command
from brief.delivery.mail import Mail
from core.config import Config


def channels_of(config: Config) -> list[Channel]:
    channels: list[Channel] = []
    if config.mail:
        channels.append(Mail(config.mail))
    if config.brief.command:
        channels.append(Command(config.brief.command, config.file.parent if config.file else None))
    return channels
