"""The one config file, validated on load."""

import os
from pathlib import Path, PurePosixPath
from typing import Self

from pydantic import Field, PrivateAttr, field_validator, model_validator

from core.config.brief import BriefConfig, MailConfig
from core.config.calendar import CalendarConfig
from core.config.drafts import DraftsConfig
from core.config.fields import Location, Names, Section, Timing, nearest
from core.config.ingest import BookmarksConfig, IngestConfig
from core.config.lanes import LaneConfig, lane_problems
from core.config.models import ModelConfig, ReviewConfig, Role, Roles, builtin_pair
from core.config.probes import ProbeConfig
from core.config.queue import QueueConfig
from core.config.vault import AutocommitConfig, GardenConfig

TIMED_STEPS = ["bench", "garden", "filter", "review", "bookmarks", "ingest", "doctor", "autocommit", "brief"]


def default_state() -> Path:
    # Not $XDG_STATE_HOME: cron would not see it, and the nights would keep a second state.
    return Path.home() / ".local/state/nightlanes"


class Config(Section):
    vault: Location
    # The pipeline's own folder in the vault.
    folder: str = "Nightlanes"
    state: Location = Field(default_factory=default_state)
    me: Names = []
    models: dict[str, ModelConfig] = Field(default_factory=builtin_pair)
    roles: Roles = Field(default_factory=Roles)
    review: ReviewConfig = Field(default_factory=ReviewConfig)
    queue: QueueConfig = Field(default_factory=QueueConfig)
    lanes: dict[str, LaneConfig] = {}
    steps: dict[str, Timing] = {}
    ingest: IngestConfig | None = None
    bookmarks: BookmarksConfig | None = None
    garden: GardenConfig = Field(default_factory=GardenConfig)
    autocommit: AutocommitConfig = Field(default_factory=AutocommitConfig)
    calendar: CalendarConfig = Field(default_factory=CalendarConfig)
    probes: list[ProbeConfig] = []
    mail: MailConfig | None = None
    brief: BriefConfig = Field(default_factory=BriefConfig)
    drafts: DraftsConfig = Field(default_factory=DraftsConfig)

    _file: Path | None = PrivateAttr(default=None)

    @property
    def file(self) -> Path | None:
        """The file this was loaded from; None for a run with no config."""
        return self._file

    @property
    def my_name(self) -> str:
        return self.me[0] if self.me else ""

    @property
    def home(self) -> Path:
        return self.vault / self.folder

    @property
    def drafts_folder(self) -> Path:
        return self.drafts.folder or self.state / "drafts"

    def models_for(self, role: Role, lane: str = "") -> list[str]:
        own = self.lanes[lane].roles if lane in self.lanes else None
        for roles in (own, self.roles):
            names: list[str] | None = getattr(roles, role, None)
            if names is not None:
                return names
        # A weak summary would be filed as done, so this role falls back only where the user says.
        return self.models_for("worker")[:1] if role == "summarizer" else list(self.models)

    @field_validator("folder")
    @classmethod
    def _stays_in_the_vault(cls, folder: str) -> str:
        path = PurePosixPath(folder)
        if not path.parts or path.is_absolute() or any(part.startswith(".") for part in path.parts):
            raise ValueError("name a folder inside the vault, such as Nightlanes")
        return os.fspath(path)

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        problems = _unknown("steps", list(self.steps), TIMED_STEPS, "step")
        problems += self._unknown_models("roles", self.roles)
        for name, lane in self.lanes.items():
            problems += [f"lanes.{name}: {problem}" for problem in lane_problems(name, lane)]
            problems += self._unknown_models(f"lanes.{name}.roles", lane.roles)
            problems += _unknown(f"lanes.{name}.probes", lane.probes, [p.name for p in self.probes], "probe")
        if self.bookmarks and not self.ingest:
            problems.append("bookmarks: links become inbox notes, so set `ingest: {inbox: FOLDER}` too")
        if problems:
            raise ValueError("\n".join(problems))
        return self

    def _unknown_models(self, key: str, roles: Roles) -> list[str]:
        return [
            problem
            for role, names in roles
            for problem in _unknown(f"{key}.{role}", names or [], list(self.models), "model")
        ]


def _unknown(key: str, names: list[str], known: list[str], noun: str) -> list[str]:
    return [
        f"{key}: there is no {noun} `{name}`." + (f" Did you mean `{nearest(name, known)}`?" if known else "")
        for name in names
        if name not in known
    ]
