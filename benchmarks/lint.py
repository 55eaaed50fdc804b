"""A generated vault with planted broken links, through `nightlanes garden`, obsidiantools and lychee."""

import json
import shutil
from pathlib import Path
from urllib.parse import unquote

from benchmarks import peers, vaults
from benchmarks.home import Home
from benchmarks.settings import Broken, Row, Settings
from benchmarks.tables import table, targets
from benchmarks.timing import Timed, median

# A note's name, and the target of a link in it.
Link = tuple[str, str]
LYCHEE_FOUND_ERRORS = 2


def measure(settings: Settings) -> list[Row]:
    if not shutil.which("lychee"):
        raise Broken("lychee is not on the PATH. Install it from conda-forge, Homebrew or its releases.")
    notes, vault = settings.by_size(100, 6500, 6500), settings.scratch / "vault"
    planted = {(Path(each.note).stem, each.target) for each in vaults.generate(vault, notes)}
    # The peers go first, before our reports are in the vault.
    results = {
        "lychee": _lychee(vault),
        "obsidiantools": _obsidiantools(vault, settings.by_size(60, 60, 3600)),
    }
    home = Home(settings.scratch)
    first = home.run("garden")
    results["nightlanes, first run"] = _ours(first)
    results["nightlanes, warm"] = _ours(median(lambda: home.run("garden")))
    return [
        {
            "name": name,
            "notes": notes,
            "planted": len(planted),
            **done.figures(),
            "finished": links is not None,
        }
        | {"found": len(planted & (links or set())), "false": len((links or set()) - planted)}
        for name, (done, links) in results.items()
    ]


def _ours(done: Timed) -> tuple[Timed, set[Link] | None]:
    problems = json.loads(Path(json.loads(done.output)["report"]).read_bytes())["problems"]
    broken = [each for each in problems if each["kind"].startswith("broken")]
    return done, {(Path(each["note"]).stem, each["target"]) for each in broken}


def _lychee(vault: Path) -> tuple[Timed, set[Link] | None]:
    command = ["lychee", "--offline", "--no-progress", "--format", "json", "--include-wikilinks"]
    command += ["--base-url", f"{vault}/", "--fallback-extensions", "md", "."]
    done = median(lambda: peers.run(command, vault, codes=(0, LYCHEE_FOUND_ERRORS)))
    return done, {
        (Path(note).stem, unquote(error["url"]).removeprefix(f"file://{vault}/"))
        for note, errors in json.loads(done.output)["error_map"].items()
        for error in errors
    }


def _obsidiantools(vault: Path, seconds: int) -> tuple[Timed, set[Link] | None]:
    done = peers.run(peers.script("run_obsidiantools", vault, seconds), vault)
    links = json.loads(done.output)
    return done, None if links is None else {(note, target) for note, target in links}


def tables(rows: list[Row]) -> str:
    lychee, obsidiantools, first, warm = rows
    lines = [
        [row["name"], f"{row['seconds']:.2f}", f"{row['megabytes']:.0f}", row["found"], f"{row['false']:,}"]
        if row["finished"]
        else [row["name"], f"stopped at {row['seconds']:.0f}", "", "", ""]
        for row in rows
    ]
    lead, over = obsidiantools["seconds"] / first["seconds"], "" if obsidiantools["finished"] else "over "
    pace = lychee["seconds"] / warm["seconds"]
    goals = [
        ("First run: 10x faster than obsidiantools", f"{over}{lead:.1f}x", lead >= 10),
        ("Warm: no slower than lychee", f"{pace:.1f}x", pace >= 1),
    ]
    return "\n\n".join(
        [
            f"{first['notes']:,} notes, {first['planted']:,} planted broken links.",
            table(["", "Seconds", "Peak MB", "Planted links found", "Sound links reported"], lines),
            targets(goals),
        ]
    )
