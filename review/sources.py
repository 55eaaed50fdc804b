"""The sources that a report cites, read afresh: what the report says of them is not trusted."""

from functools import lru_cache
from pathlib import Path

from core.git import GitError
from core.report import ReportSource
from facts.readers import read_source
from facts.readers.report import read_report
from facts.repository.blobs import source_at
from facts.repository.checkout import Checkout, on_disk
from facts.source import Source, UnreadableSource
from review.quotes import Quotable


class SourceAway(Exception):
    """The source cannot be read now, but nothing says that it is gone."""


class CitedSources:
    def __init__(self, folder: Path, *, with_properties: bool = False, me: str = "") -> None:
        """Relative paths start at `folder`. `me` is the user, for a source that does not name one."""
        self._me = me
        self._folder = folder
        self._with_properties = with_properties
        self._read = lru_cache(maxsize=8)(self._read_now)

    def open(self, cited: ReportSource) -> tuple[Source, Quotable]:
        """Raises UnreadableSource or SourceAway."""
        me = cited.me or self._me
        source, quotable = self._read(cited.path, cited.repository, cited.commit, cited.is_report, me)
        if not source.lines and not cited.commit and cited.sha256 not in (None, source.sha256):
            # Editors and sync clients empty a file before they write it.
            raise SourceAway("is empty now.")
        return source, quotable

    def _read_now(
        self, name: str, repository: str | None, commit: str | None, is_report: bool, me: str
    ) -> tuple[Source, Quotable]:
        try:
            path = self._folder / Path(name).expanduser()
            if repository and commit:
                source = _in_commit(self._folder / Path(repository).expanduser(), commit, path)
            elif is_report:
                source = read_report(Path(on_disk(str(path)))).source
            else:
                source = read_source(path, with_properties=self._with_properties, me=me, with_quoted=True)
        except (ValueError, RuntimeError):
            raise UnreadableSource("is not a usable path.") from None
        except UnreadableSource as error:
            cause = error.__cause__
            gone = isinstance(cause, FileNotFoundError) and path.parent.is_dir()
            if isinstance(cause, OSError) and not gone:
                raise SourceAway(str(error)) from None
            raise
        return source, Quotable(source.lines)


def _in_commit(repository: Path, commit: str, path: Path) -> Source:
    try:
        checkout = Checkout(Path(on_disk(str(repository))))
        return source_at(checkout, commit, path.relative_to(repository).as_posix())
    except GitError as error:
        raise SourceAway(f"is in a repository that git cannot read: {error}") from None
