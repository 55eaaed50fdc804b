"""The `drafts` section."""

from core.config.fields import Section


class DraftsConfig(Section):
    pass
