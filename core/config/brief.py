"""The `mail` and `brief` sections."""

from core.config.fields import Section


class MailConfig(Section):
    to: str


class BriefConfig(Section):
    pass
