"""The `calendar` section."""

from core.config.fields import Locations, Section


class CalendarConfig(Section):
    # Local .ics files, or folders of them.
    sources: Locations = []
