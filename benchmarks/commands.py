"""Every other command and reader, on the usual input and on ten times as much. No model's time is in them."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks import history, inputs, stand_in
from benchmarks.home import NIGHTLANES, NO_HURRY, Home
from benchmarks.meter import serving
from benchmarks.settings import Broken, Row, Settings
from benchmarks.tables import grouped, table, targets
from benchmarks.timing import Timed, median, timed
from core.git import git

INSTANT = ("`--help`", "`status`", "`queue`")
INSTANT_SECONDS = 0.4
MEGABYTES = 300
# What was run, on what, and how it went.
Timings = Iterator[tuple[str, str, Timed]]


def measure(settings: Settings) -> list[Row]:
    rows = []
    with serving(stand_in.answer) as meter:
        for scale in settings.by_size((0.01,), (0.1, 1), (0.1, 1)):
            for group in (_state, _repository, _transcripts, _bookmarks):
                root = settings.scratch / f"{group.__name__}{scale}"
                for command, given, done in group(root, stand_in.config(meter.url), scale):
                    rows.append({"command": command, "input": given, **done.figures()})
    return rows


def _state(root: Path, models: Row, scale: float) -> Timings:
    nights = round(365 * scale)
    given = f"{nights} nights of state"
    home = Home(root, **models, lanes={"action-items": {"sources": ["Notes"]}}, steps={})
    inputs.notes(root / "Notes", 1)
    git(home.vault, "init", "--quiet")
    history.live_through(home, nights)
    yield "`--help`", given, median(lambda: timed([NIGHTLANES, "--help"], root))
    yield "`status`", given, median(lambda: home.run("status"))
    listed = median(lambda: home.run("queue"))
    yield "`queue`", given, listed
    first, second, third = (item["id"] for item in json.loads(listed.output)["items"][:3])
    for words in (
        ["draft", first],
        ["done", second],
        ["dismiss", third],
        ["schedule"],
        ["autocommit"],
        ["brief"],
    ):
        yield f"`{words[0]}`", given, home.run(*words)
    yield (
        "`record`",
        given,
        timed([NIGHTLANES, "--config", "nightlanes.yaml", "record", "job", "--", "true"], root),
    )
    # It fails on what it finds, such as a missing crontab.
    yield "`doctor`", given, home.run("doctor", codes=(0, 1))


def _repository(root: Path, models: Row, scale: float) -> Timings:
    commits = round(100_000 * scale)
    home = Home(root, **models, lanes={"codebase-sentinel": {"sources": ["code"], **NO_HURRY}})
    inputs.repository(root / "code", commits)
    for turn in ("first run", "nothing new"):
        yield (
            f"`lane codebase-sentinel`, {turn}",
            f"{commits:,} commits",
            home.run("lane", "codebase-sentinel"),
        )


def _transcripts(root: Path, models: Row, scale: float) -> Timings:
    hours = 10 * scale
    given = f"{hours:g} h of talk"
    lanes = ["action-items", "knowledge-distiller", "opportunity-miner"]
    home = Home(root, **models, lanes={name: {"sources": ["talk.vtt"], **NO_HURRY} for name in lanes})
    report = root / "report.json"
    for suffix in inputs.FORMATS:
        source = {"id": 1, "path": str(inputs.transcript(root / f"talk.{suffix}", hours))}
        finding = {"claim": inputs.LAST_WORDS, "evidence": [{"source": 1, "quote": inputs.LAST_WORDS}]}
        report.write_text(json.dumps({"lane": "readers", "sources": [source], "findings": [finding]}))
        yield f"`filter`, reading .{suffix}", given, home.run("filter", report)
        (checked,) = json.loads(report.read_bytes())["findings"]
        if checked["verdict"] == "DROP":
            raise Broken(f"talk.{suffix} was not read to its end: {checked['reason']}")
    for name in lanes:
        yield f"`lane {name}`", given, home.run("lane", name)


def _bookmarks(root: Path, models: Row, scale: float) -> Timings:
    links = round(20_000 * scale)
    home = Home(
        root, **models, ingest={"inbox": "Inbox"}, bookmarks={"sources": ["links.html"], "fetch": False}
    )
    (root / "Inbox").mkdir()
    inputs.bookmarks(root / "links.html", links)
    for turn in ("first run", "nothing new"):
        for command in ("bookmarks", "ingest"):
            yield f"`{command}`, {turn}", f"{links:,} bookmarks", home.run(command)


def tables(rows: list[Row]) -> str:
    commands = grouped(rows, lambda row: row["command"])
    lines = [
        [
            runs[0]["command"],
            *(
                cell
                for row in runs
                for cell in (row["input"], f"{row['seconds']:.2f}", f"{row['megabytes']:.0f}")
            ),
        ]
        for runs in commands
    ]
    slowest = {runs[0]["command"]: max(row["seconds"] for row in runs) for runs in commands}
    goals = [
        (f"{name} under {INSTANT_SECONDS} s", f"{slowest[name]:.2f} s", slowest[name] < INSTANT_SECONDS)
        for name in INSTANT
    ]
    largest = max(rows, key=lambda row: row["megabytes"])
    peak = f"{largest['megabytes']:.0f} MB at most: {largest['command']}"
    goals.append((f"Each under {MEGABYTES} MB", peak, largest["megabytes"] < MEGABYTES))
    header = ["", *["Input", "Seconds", "Peak MB"] * len(commands[0])]
    return f"{table(header, lines)}\n\n{targets(goals)}"
