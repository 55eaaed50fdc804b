"""The `queue` section."""

from core.config.fields import UNITS, Seconds, Section


class QueueConfig(Section):
    # How far back a first look at a source folder queues.
    first_look: Seconds = 14 * UNITS["d"]

    @property
    def first_look_days(self) -> float:
        return self.first_look / UNITS["d"]
