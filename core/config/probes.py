"""The `probes` section."""

from core.config.fields import Section


class ProbeConfig(Section):
    kind: str
    name: str
