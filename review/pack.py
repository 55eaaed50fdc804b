"""The sources that a report cites, read afresh: the report's own word on them is not trusted."""

from functools import lru_cache
from pathlib import Path

from core.report import ReportSource
from facts.readers import read_source
from facts.source import Source, UnreadableSource
from review.quotes import Quotable


class SourceAway(Exception):
    """The source cannot be read now, but nothing says that it is gone."""


class Pack:
    def __init__(self, folder: Path) -> None:
        """Relative paths start at `folder`."""
        self._folder = folder
        self._read = lru_cache(maxsize=8)(self._read_now)

    def open(self, cited: ReportSource) -> tuple[Source, Quotable]:
        """Raises UnreadableSource or SourceAway."""
        return self._read(cited.path, cited.repository, cited.commit)

    def _read_now(self, name: str, repository: str | None, commit: str | None) -> tuple[Source, Quotable]:
        try:
            path = self._folder / Path(name).expanduser()
            source = read_source(path)
        except (ValueError, RuntimeError):
            raise UnreadableSource("is not a usable path.") from None
        except UnreadableSource as error:
            cause = error.__cause__
            gone = isinstance(cause, FileNotFoundError) and path.parent.is_dir()
            if isinstance(cause, OSError) and not gone:
                raise SourceAway(str(error)) from None
            raise
        return source, Quotable(source.lines)
