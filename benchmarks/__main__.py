"""Measure nightlanes and its peers on the same input, and print Markdown tables."""

import argparse
import compileall
import json
import os
import pkgutil
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple, get_args

from benchmarks.settings import DATA, WORK, Broken, Row, Settings, Size
from core.loopback import require_loopback


class Part(NamedTuple):
    title: str
    module: str
    # The function that takes Settings and returns raw rows. The module's `tables` counts them.
    measure: str = "measure"


PARTS = {
    "tasks": Part("Tasks on the queue, builtin pair", "tasks"),
    "decisions": Part("Decisions in the brief, builtin pair", "tasks", "decisions"),
    "follow": Part("Tasks followed into the next meeting, builtin pair", "follow"),
    "gate": Part("The gate on labelled tasks, builtin judge", "gate"),
    "replay": Part("Right answers replayed (model-labelled; a test of the code)", "replay"),
    "claims": Part("Claims", "claims"),
    "ask": Part("Ask, builtin pair", "questions"),
    "extraction": Part("Action items beside LangExtract", "extraction"),
    "ingest": Part("Ingest beside synto", "ingest"),
    "lint": Part("Lint beside obsidiantools and lychee", "lint"),
    "quiet": Part("Quiet nights", "quiet"),
    "commands": Part("Other commands and readers", "commands"),
}


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"any of {', '.join(PARTS)} (default: all)")
    add("--url", type=require_loopback, help="the model server, for the parts that have a peer with a model")
    add("--model", metavar="NAME", help="the model on that server")
    add("--data", type=Path, default=DATA, metavar="DIR", help="the folder of public data")
    add("--size", choices=get_args(Size), default="standard", help="smoke only shows that a part runs")
    add("--tuning", action="store_true", help="leave the held-out data unseen, as smoke does")
    add("--first", type=int, metavar="N", help="read only the first N sources of each labelled set")
    add("--scripted-reviewer", action="store_true", help="replay: a script reviews, not the judge")
    add("--save", type=Path, default=WORK / "results", metavar="DIR", help="for raw results and homes")
    add("--recount", type=Path, metavar="DIR", help="run nothing: print the tables of results saved there")
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.names if name not in PARTS]:
        parser.error(f"there is no part `{unknown[0]}`. Choose from {', '.join(PARTS)}")
    return options


def measure(name: str, options: argparse.Namespace) -> Row:
    part, start = PARTS[name], time.monotonic()
    held_out = not (options.tuning or options.size == "smoke")
    here = Path(__file__).parent
    # An installed copy is compiled, whatever PYTHONDONTWRITEBYTECODE says.
    for package in here.parent.glob("*/__init__.py"):
        if package.parent != here:
            compileall.compile_dir(package.parent, quiet=2)
    commit = subprocess.run(["git", "describe", "--always", "--dirty"], cwd=here, capture_output=True)
    with tempfile.TemporaryDirectory(prefix="nightlanes-") as scratch:
        settings = Settings(
            options.data.resolve(),
            options.size,
            held_out,
            options.url,
            options.model,
            Path(scratch).resolve(),
            options.save.resolve(),
            options.first,
            options.scripted_reviewer,
        )
        rows = pkgutil.resolve_name(f"benchmarks.{part.module}:{part.measure}")(settings)
    about = (
        f"Size {options.size}{'' if held_out else ', tuning data'}; commit {commit.stdout.decode().strip()}; "
        f"{os.cpu_count()} {platform.machine()} cores; took {time.monotonic() - start:.0f} s."
    )
    saved = {"about": about, "rows": rows}
    options.save.mkdir(parents=True, exist_ok=True)
    (options.save / f"{name}.json").write_text(json.dumps(saved, indent=1))
    return saved


def main(arguments: list[str] | None = None) -> int:
    options = parse(arguments)
    names = options.names or list(PARTS)
    if options.recount and not options.names:
        names = [name for name in names if (options.recount / f"{name}.json").exists()] or names
    code = 0
    for name in names:
        try:
            if options.recount:
                saved = json.loads((options.recount / f"{name}.json").read_bytes())
            else:
                saved = measure(name, options)
        except (Broken, OSError) as error:
            print(f"{name}: not measured. {error}", file=sys.stderr)
            code = 1
            continue
        tables = pkgutil.resolve_name(f"benchmarks.{PARTS[name].module}:tables")(saved["rows"])
        print(f"### {PARTS[name].title}\n\n{tables}\n\n{saved['about']}\n", flush=True)
    return code


if __name__ == "__main__":
    sys.exit(main())
