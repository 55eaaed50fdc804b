"""The `garden` and `autocommit` sections."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from core.config.fields import Names, Section, listed

ProblemKind = Literal[
    "broken-link",
    "broken-embed",
    "broken-heading",
    "broken-block",
    "ambiguous-name",
    "bad-frontmatter",
    "sync-conflict",
    "unreadable",
    "duplicate",
    "empty",
    "orphan",
    "unused-attachment",
]


class GardenConfig(Section):
    # Patterns for the notes whose problems are left out, and for the link targets that may be missing.
    ignore: Names = []
    ignore_targets: Names = []
    ignore_kinds: Annotated[list[ProblemKind], BeforeValidator(listed)] = []


class AutocommitConfig(Section):
    # Folders that other jobs fill, from the root of the vault.
    include: Names = []
