"""Real git repositories for the sentinel to read."""

import datetime as dt
import hashlib

from core import clock
from tests.support.home import git

LANE = "codebase-sentinel"


def made_up_key(seed="one"):
    return "ghp_" + hashlib.sha256(seed.encode()).hexdigest()[:36]


class Repository:
    def __init__(self, path, monkeypatch, *init):
        self.path = path
        self._monkeypatch = monkeypatch
        if not path.exists():
            path.mkdir(parents=True)
            git(path, "init", "-q", *init)

    def git(self, *arguments):
        return git(self.path, *arguments)

    def write(self, files):
        """None deletes a file."""
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files, message="Change", days_ago=0):
        self.write(files)
        self.git("add", "-A")
        with self._monkeypatch.context() as patch:
            for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
                patch.setenv(name, (clock.now() - dt.timedelta(days_ago)).isoformat(timespec="seconds"))
            self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")


def watch(home, *sources):
    """Run the sentinel, on these sources from now on."""
    if sources:
        home.configure(lanes={LANE: {"sources": [str(source) for source in sources]}})
    return home.run("lane", LANE)


def findings(result):
    return [finding for report in result.reports for finding in report["findings"]]


def claims(result):
    return [finding["claim"] for finding in findings(result)]


def fact_sheet(result):
    return "\n".join(
        f"{fact['name']}: {fact['text']}" for report in result.reports for fact in report["facts"]
    )


def everything_written(home):
    files = [file for folder in (home.vault, home.state) for file in folder.rglob("*") if file.is_file()]
    return b"".join(file.read_bytes() for file in files)
