"""A throwaway home with a vault and a config, and the command line run inside it."""

import contextlib
import io
import json
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import yaml

from cli.main import main
from core import state
from core.config.load import load
from core.run import Outcome, Run
from core.schedule.steps import Step

PROJECT = Path(__file__).parents[2]
PACKAGES = ["assistant", "autocommit", "brief", "cli", "core", "facts", "lanes", "review", "vault_ingest"]
SHARED = PROJECT.parent / "shared" / "data"


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def reports(self):
        return [json.loads(Path(path).read_text()) for path in self.json["reports"]]


class Home:
    def __init__(self, root):
        self.root = root
        self.vault = root / "vault"
        self.state = root / "state"
        self.file = root / "nightlanes.yaml"
        self.settings = {"vault": "vault", "state": "state", "models": {}}
        self.write("vault/.obsidian/app.json", "{}")
        self.configure()

    def configure(self, **settings):
        self.settings |= settings
        self.file.write_text(yaml.safe_dump(self.settings, sort_keys=False))

    @property
    def config(self):
        return load(self.file)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def cli(self, *arguments):
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = main(["--config", str(self.file), *map(str, arguments)])
        return Result(code, out.getvalue(), err.getvalue())

    def run(self, *arguments):
        """Run a command with --json."""
        return self.cli("--json", *arguments)

    def query(self, sql, *values):
        with contextlib.closing(state.open_state(self.state)) as db:
            return [dict(row) for row in db.execute(sql, values)]

    @contextlib.contextmanager
    def open_run(self, name="test", budget=30):
        """Yield a Run, for testing a part of a step."""
        db = state.open_state(self.state)
        run = Run(self.config, Step(name, "", max_wait=0), db, 0, Outcome(name), time.monotonic() + budget)
        with contextlib.closing(run):
            yield run


def git(folder, *arguments):
    identity = [
        "-c",
        "user.name=Person",
        "-c",
        "user.email=person@example.com",
        "-c",
        "init.defaultBranch=main",
    ]
    done = subprocess.run(
        ["git", "-C", folder, *identity, *arguments], capture_output=True, text=True, check=True
    )
    return done.stdout.strip()
