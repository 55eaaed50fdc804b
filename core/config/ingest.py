"""The `ingest` and `bookmarks` sections."""

from pydantic import Field

from core.config.fields import Location, Locations, Names, Section


class IngestConfig(Section):
    inbox: Location


class BookmarksConfig(Section):
    # Without any, the browsers found in the user's home.
    sources: Locations = []
    folders: Names = []
    # How far back the first look at a live browser goes.
    recent_days: int = Field(default=14, ge=0)
    fetch: bool = False
