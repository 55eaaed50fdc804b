"""The `ingest` and `bookmarks` sections."""

from core.config.fields import Location, Locations, Section


class IngestConfig(Section):
    inbox: Location


class BookmarksConfig(Section):
    sources: Locations
    fetch: bool = False
