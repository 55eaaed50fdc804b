"""A lane that the user wrote as one block of YAML."""

from core.config.lanes import LaneConfig
from lanes.lane import Lane


class OwnLane(Lane):
    def __init__(self, name: str, settings: LaneConfig) -> None:
        self.name = name
        self.find = f"Find this in the text, and state each case as a claim: {settings.find}"
        self.question = settings.question or f"Is this a case of the following: {settings.find}?"
