"""Links to notes and sources, for the mail and for the vault."""

import re
from dataclasses import dataclass
from pathlib import Path

from core import obsidian
from core.text import markdown


@dataclass(frozen=True)
class Links:
    vault: Path

    def url(self, name: str | Path) -> str:
        path = Path(name)
        in_obsidian = obsidian.address(self.vault, path) if path.suffix == ".md" else None
        return in_obsidian or path.absolute().as_uri()

    def markdown(self, name: str | Path, label: str = "") -> str:
        return markdown.link(self._base(name), Path(name), label)

    def short(self, name: str | Path) -> str:
        path, base = Path(name), self._base(name)
        return from_home(str(path.relative_to(base) if path.is_relative_to(base) else path))

    def _base(self, name: str | Path) -> Path:
        """Sources are known by their real paths, and the vault may be behind a symbolic link."""
        return self.vault if Path(name).is_relative_to(self.vault) else obsidian.real_path(self.vault)


def from_home(text: str) -> str:
    return re.sub(rf"(?<![^\s(]){re.escape(str(Path.home()))}/", "~/", text)
