"""Something in the vault that its owner may want to put right."""

from typing import NamedTuple

from core.config.vault import ProblemKind
from facts.vault.notes import fold

# In the order of the report: what is plainly wrong before what is only untidy.
NOUNS: dict[ProblemKind, str] = {
    "sync-conflict": "sync conflict",
    "unreadable": "unreadable note",
    "bad-frontmatter": "faulty properties block",
    "broken-embed": "broken embed",
    "broken-link": "broken link",
    "broken-heading": "broken heading link",
    "broken-block": "broken block link",
    "ambiguous-name": "ambiguous name",
    "duplicate": "duplicate note",
    "empty": "empty note",
    "orphan": "orphan",
    "unused-attachment": "unused attachment",
}


class Problem(NamedTuple):
    kind: ProblemKind
    # From the root of the vault.
    note: str
    line: int = 1
    target: str = ""
    # What the link was likely meant to be.
    suggestion: str = ""
    detail: str = ""

    @property
    def key(self) -> str:
        """The same after lines shift or the note moves to another folder, so that neither makes it new."""
        return ascii(fold(f"{self.kind}/{self.note.rpartition('/')[2]}/{self.target}"))
