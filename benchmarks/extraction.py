"""Action items from the same meetings with the same served model: nightlanes, LangExtract, one prompt."""

import json
import re

from rapidfuzz import fuzz

from benchmarks import cost, peers
from benchmarks.home import NO_HURRY, Home, findings_by_file
from benchmarks.lane_quality import f1, shortest_first, total
from benchmarks.meetings import Meeting
from benchmarks.meter import metered
from benchmarks.settings import Row, Settings
from benchmarks.tables import share, table, targets
from lanes.action_items import ActionItems

EVERY_LINE, DEFAULTS = "nightlanes, every line", "nightlanes, defaults"
LANGEXTRACT, ONE_PROMPT = "LangExtract", "One prompt"
DEFAULT_CHUNK = 1000
# Without a limit a small model repeats itself until the context is full.
MAX_TOKENS = 400
# Our own description of the task, without the part on how to word a claim.
TASK = ActionItems.find.partition(" Word each")[0]
# How alike a retyped quote and the text must be for the quote to have a place, out of 100.
NEAR_ENOUGH = 80


def measure(settings: Settings) -> list[Row]:
    suitable = [each for each in shortest_first(settings, "ami", "actions") if len(each.actions) > 1]
    chosen = suitable[: settings.by_size(1, 2, 6)]
    chunks = settings.by_size([8000], [8000], [2000, 4000, 8000, 16_000])
    return [
        _ours(settings, chosen, DEFAULTS, None),
        _ours(settings, chosen, EVERY_LINE, "capable"),
        *(_langextract(settings, chosen, chunk) for chunk in (DEFAULT_CHUNK, *chunks)),
        _one_prompt(settings, chosen),
    ]


def _ours(settings: Settings, chosen: list[Meeting], name: str, grade: str | None) -> Row:
    sources = [str(meeting.path) for meeting in chosen]
    with metered(settings) as meter:
        home = Home(
            settings.scratch / (grade or "defaults"),
            **cost.served(meter.url, settings.model, grade),
            lanes={"action-items": {"sources": sources, **NO_HURRY}},
        )
        lane, review = home.run("lane", "action-items"), home.run("review")
    figures = {
        "seconds": lane.seconds + review.seconds,
        "lane_seconds": lane.seconds,
        "megabytes": max(lane.megabytes, review.megabytes),
    }
    return _row(name, figures | meter.figures() | cost.judge_figures(home), chosen, findings_by_file(review))


def _langextract(settings: Settings, chosen: list[Meeting], chunk: int) -> Row:
    files = [meeting.path for meeting in chosen]
    with metered(settings) as meter:
        command = peers.script("run_langextract", meter.url, settings.model, MAX_TOKENS, chunk, TASK, *files)
        done = peers.run(command, settings.scratch)
    found = json.loads(done.output)
    for meeting in chosen:
        text = meeting.path.read_text(encoding="utf-8")
        for each in found[meeting.name]:
            # Its guide says to drop what it could not align with the text.
            each["verdict"] = "KEEP" if each["characters"] else "DROP"
            each["lines"] = each["characters"] and lines_of(text, *each["characters"])
    name = f"{LANGEXTRACT}, " + ("defaults" if chunk == DEFAULT_CHUNK else f"chunks of {chunk:,}")
    return _row(name, done.figures() | meter.figures(), chosen, found)


def _one_prompt(settings: Settings, chosen: list[Meeting]) -> Row:
    files = [meeting.path for meeting in chosen]
    with metered(settings) as meter:
        command = peers.script("run_one_prompt", meter.url, settings.model, MAX_TOKENS, TASK, *files)
        done = peers.run(command, settings.scratch)
    found = json.loads(done.output)
    for meeting in chosen:
        text = meeting.path.read_text(encoding="utf-8").lower()
        for each in found[meeting.name]:
            near = fuzz.partial_ratio_alignment(each["quote"].lower(), text, score_cutoff=NEAR_ENOUGH)
            each |= {"verdict": "KEEP", "lines": near and lines_of(text, near.dest_start, near.dest_end)}
    return _row(ONE_PROMPT, done.figures() | meter.figures(), chosen, found)


def lines_of(text: str, start: int, end: int) -> list[int]:
    return [text.count("\n", 0, at) + 1 for at in (start, max(start, end - 1))]


def is_verbatim(quote: str, transcript: str) -> bool:
    """Whether the words are there, whatever their case, spacing and speaker labels. Not our own filter."""

    def plain(text: str) -> str:
        return " ".join(label.sub("", text).lower().split())

    speakers = set(re.findall(r"(?m)^[^:\n]+: ", transcript))
    label = re.compile("|".join(map(re.escape, speakers)))
    return bool(plain(quote)) and plain(quote) in plain(transcript)


def _row(name: str, figures: Row, chosen: list[Meeting], found: dict[str, list[Row]]) -> Row:
    rows = []
    for meeting in chosen:
        text = meeting.path.read_text(encoding="utf-8")
        findings = [
            each | {"verbatim": is_verbatim(each["quote"], text)} for each in found.get(meeting.name, [])
        ]
        rows.append(
            {
                "meeting": meeting.name,
                "words": len(text.split()),
                "gold": meeting.actions,
                "findings": findings,
            }
        )
    return {"name": name, **figures, "meetings": rows}


def unverifiable(row: Row) -> int:
    findings = (finding for meeting in row["meetings"] for finding in meeting["findings"])
    return sum(finding["verdict"] == "KEEP" and not finding["verbatim"] for finding in findings)


def tables(rows: list[Row]) -> str:
    meetings = ", ".join(f"{each['meeting']} ({each['words']:,} words)" for each in rows[0]["meetings"])
    spent = table(["", *cost.COLUMNS], [[row["name"], *cost.cells(row)] for row in rows])
    found = table(
        ["", "Proposed", "Precision", "Recall", "F1", "Unverifiable quotes kept"],
        [[row["name"], *_quality(row)] for row in rows],
    )
    return "\n\n".join([f"Meetings: {meetings}.", spent, found, targets(_targets(rows))])


def _quality(row: Row) -> list[object]:
    score = total(row["meetings"])
    proposed = sum(len(meeting["findings"]) for meeting in row["meetings"])
    precision, recall = share(score.hits, score.kept), share(score.hits, score.gold)
    return [proposed, precision, recall, f"{f1(score):.2f}", unverifiable(row)]


def _targets(rows: list[Row]) -> list[tuple[str, str, bool]]:
    named = {row["name"]: row for row in rows}
    ours, every_line, peer = named[DEFAULTS], named[EVERY_LINE], named[f"{LANGEXTRACT}, defaults"]
    best = min((row for row in rows if row["name"].startswith(LANGEXTRACT)), key=lambda row: row["seconds"])
    lines = [cost.faster(every_line, peer, 3), *(cost.faster(every_line, best, times) for times in (1, 2))]
    for other in (peer, named[ONE_PROMPT]):
        mine, theirs = (f1(total(row["meetings"])) for row in (ours, other))
        quality = f"{DEFAULTS}: 3x the F1 of {other['name']}", f"{mine:.2f} against {theirs:.2f}"
        lines += [cost.faster(ours, other, 8), (*quality, mine > 0 and mine >= 3 * theirs)]
    wrong = unverifiable(ours) + unverifiable(every_line)
    lines.append(("nightlanes: no unverifiable quote kept", str(wrong), not wrong))
    for row in (every_line, ours):
        # Most of our own time in `review` is the import of torch.
        alone = {"name": f"{row['name']}, before review", "seconds": row["lane_seconds"], "judge_seconds": 0}
        lines += [cost.small_share(row), cost.small_share(row | alone)]
    return lines
