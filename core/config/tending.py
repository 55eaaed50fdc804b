"""The `garden` and `autocommit` sections."""

from core.config.fields import Section


class GardenConfig(Section):
    pass


class AutocommitConfig(Section):
    pass
