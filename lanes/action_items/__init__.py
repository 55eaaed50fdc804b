"""Who committed to or was given what, and by when. lane.yaml is all of it."""

from lanes.runner.reading import read_sources as gather

__all__ = ["gather"]
