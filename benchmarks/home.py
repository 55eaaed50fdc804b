"""A throwaway installation, driven through the real command line."""

import json
import os
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import yaml

from benchmarks.settings import Row
from benchmarks.timing import Timed, timed
from core.state import open_state

NIGHTLANES = Path(sys.executable).with_name("nightlanes")
# No step may stop early: a benchmark measures the whole job.
NO_HURRY = {"budget": "6h"}


class Home:
    def __init__(self, root: Path, **config: Any) -> None:
        self.root = root
        self.vault = root / config.get("vault", "vault")
        self.vault.mkdir(parents=True, exist_ok=True)
        self.configure(**config)

    def configure(self, **config: Any) -> None:
        base = {"vault": "vault", "state": "state", "steps": {"review": NO_HURRY, "ingest": NO_HURRY}}
        (self.root / "nightlanes.yaml").write_text(yaml.safe_dump(base | config))

    def run(self, *arguments: str | Path, codes: Sequence[int] = (0,)) -> Timed:
        # Its own HOME keeps it from the person's browsers and state; the models stay where they are.
        cache = os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")
        hub = os.environ.get("HF_HOME") or f"{cache}/huggingface"
        command = [NIGHTLANES, "--config", self.root / "nightlanes.yaml", "--json", *arguments]
        return timed(command, self.root, codes, HOME=str(self.root), HF_HOME=hub, XDG_CACHE_HOME=cache)

    def state(self) -> closing[sqlite3.Connection]:
        return closing(open_state(self.root / "state"))

    def reports(self) -> list[Row]:
        """Return the JSON reports of every run so far."""
        return [
            json.loads(path.read_bytes()) for path in sorted(self.vault.glob("Nightlanes/Reports/**/*.json"))
        ]
