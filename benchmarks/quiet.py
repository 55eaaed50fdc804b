"""A night with nothing new among many source files, and then one with a single new paragraph."""

import json
import shutil
from functools import partial

import httpx

from benchmarks import inputs, stand_in
from benchmarks.home import NO_HURRY, Home
from benchmarks.meter import serving
from benchmarks.settings import Row, Settings
from benchmarks.tables import table, targets
from benchmarks.timing import median

# A sentence for each lane to take an interest in.
PARAGRAPH = (
    "Dana will send the budget to Omar by Friday. We decided to use the second supplier. "
    "Exporting the invoices by hand takes me three hours every week."
)
SECONDS = 1


def measure(settings: Settings) -> list[Row]:
    folder, copies = settings.scratch / "Notes", settings.by_size(1, 99, 0)
    files = inputs.notes(folder / "first", settings.by_size(50, 100, 10_000))
    inputs.repository(settings.scratch / "code", 100)
    reading = {"sources": ["Notes"], **NO_HURRY}
    lanes = dict.fromkeys(["action-items", "opportunity-miner", "knowledge-distiller"], reading)
    lanes |= {"risks": reading | {"find": "Risks to a deadline"}, "codebase-sentinel": {"sources": ["code"]}}
    # It reads the other lanes' reports.
    lanes["report-qa"] = {}
    commands = {name: ["lane", name] for name in lanes} | {"review": ["review"]}
    rows: dict[str, Row] = {name: {"lane": name, "files": len(files) * (copies + 1)} for name in commands}
    sent: list[str] = []

    def answer(method: str, path: str, body: bytes) -> httpx.Response:
        if path.endswith("/completions"):
            sent.append(json.loads(body)["messages"][-1]["content"])
        return stand_in.answer(method, path, body)

    with serving(answer) as meter:
        home = Home(settings.scratch, **stand_in.config(meter.url), lanes=lanes)
        night = {name: partial(home.run, *words) for name, words in commands.items()}
        for step in night.values():
            step()
        # A quiet night opens no file, so copies cost it the same, and they are far quicker to prepare.
        for number in range(copies):
            shutil.copytree(folder / "first", folder / str(number))
        for step in night.values():
            step()
        for name, step in night.items():
            sent.clear()
            rows[name]["quiet"] = median(step).figures() | {"requests": len(sent)}
        old = [line for line in files[0].read_text().splitlines() if line]
        files[0].write_text("\n\n".join([*old, PARAGRAPH]) + "\n")
        for name, step in night.items():
            sent.clear()
            rows[name]["added"] = step().figures() | {
                "requests": len(sent),
                "words": sum(len(text.split()) for text in sent),
                "old_paragraphs": sum(line in text for line in old for text in sent),
            }
    return list(rows.values())


def tables(rows: list[Row]) -> str:
    header = ["", "Nothing new, s", "Requests", "Peak MB"]
    header += ["One paragraph, s", "Requests", "Words sent"]
    lines = [
        [
            *(row["lane"], f"{row['quiet']['seconds']:.2f}"),
            *(row["quiet"]["requests"], f"{row['quiet']['megabytes']:.0f}", f"{row['added']['seconds']:.2f}"),
            *(row["added"]["requests"], row["added"]["words"]),
        ]
        for row in rows
    ]
    calls = sum(row["quiet"]["requests"] for row in rows)
    slowest = max(row["quiet"]["seconds"] for row in rows)
    most = max(row["added"]["requests"] for row in rows)
    again = sum(row["added"]["old_paragraphs"] for row in rows)
    goals = [
        ("Nothing new: no worker or reviewer calls", str(calls), not calls),
        (f"Nothing new: each lane under {SECONDS} s", f"{slowest:.2f} s at most", slowest < SECONDS),
        (
            "One paragraph: model work for it alone",
            f"{most} request a lane at most, {again} old paragraphs sent again",
            most == 1 and not again,
        ),
    ]
    given = f"{rows[0]['files']:,} files. The added paragraph has {len(PARAGRAPH.split())} words."
    return "\n\n".join([given, table(header, lines), targets(goals)])
