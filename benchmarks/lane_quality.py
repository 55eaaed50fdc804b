"""Action items and decisions in public meetings, found and reviewed by the builtin pair."""

import shutil
from collections.abc import Callable, Iterable, Sequence

from benchmarks import meetings
from benchmarks.home import NO_HURRY, Home, findings_by_file
from benchmarks.meetings import Corpus, Meeting, Score
from benchmarks.settings import Row, Settings
from benchmarks.tables import grouped, resampled, share, table

STAGES: dict[str, Callable[[Row], bool]] = {
    "Before the gate": lambda finding: True,
    "Kept": lambda finding: finding["verdict"] == "KEEP",
    "Kept and firm": lambda finding: finding["verdict"] == "KEEP" and not finding["tentative"],
}


def action_items(settings: Settings) -> list[Row]:
    return _measure(settings, "action-items", "actions", ("ami", "icsi"))


def decisions(settings: Settings) -> list[Row]:
    rows = _measure(settings, "knowledge-distiller", "decisions", ("ami",))
    # The lane also lists lessons and open questions, which AMI does not label.
    return [
        row | {"findings": [each for each in row["findings"] if each["detail"] == "decision"]} for row in rows
    ]


def shortest_first(settings: Settings, corpus: Corpus, gold: str) -> list[Meeting]:
    """Return the meetings on the chosen side of the split that have a gold item."""
    loaded = meetings.load(corpus, settings.dataset(corpus).parent)
    chosen = [each for each in loaded if each.test == settings.held_out and getattr(each, gold)]
    return sorted(chosen, key=lambda each: each.path.stat().st_size)


def _measure(settings: Settings, lane: str, gold: str, corpora: Sequence[Corpus]) -> list[Row]:
    most = settings.by_size(1, None if settings.held_out else 10, None)
    chosen = [each for corpus in corpora for each in shortest_first(settings, corpus, gold)[:most]]
    home = Home(settings.scratch, lanes={lane: {"sources": ["Meetings"], **NO_HURRY}})
    (home.root / "Meetings").mkdir()
    for meeting in chosen:
        shutil.copyfile(meeting.path, home.root / "Meetings" / meeting.path.name)
    home.run("lane", lane)
    found = findings_by_file(home.run("review"))
    return [
        {"meeting": each.name, "corpus": each.corpus, "gold": getattr(each, gold)}
        | {"findings": found.get(each.name, [])}
        for each in chosen
    ]


def total(rows: Iterable[Row], counts: Callable[[Row], bool] = STAGES["Kept"]) -> Score:
    """Score saved meetings. A finding with no place in the text counts, and hits nothing."""
    score = Score()
    for row in rows:
        findings = list(filter(counts, row["findings"]))
        spans = [finding["lines"] for finding in findings if finding["lines"]]
        score += meetings.score(spans, [tuple(item) for item in row["gold"]])
        score += Score(kept=len(findings) - len(spans))
    return score


def f1(score: Score) -> float:
    return 2 * score.hits / (score.kept + score.gold) if score.hits else 0.0


def tables(rows: list[Row]) -> str:
    lines = []
    for corpus in grouped(rows, lambda row: row["corpus"]):
        for stage, counts in STAGES.items():
            scores = [total([row], counts) for row in corpus]
            score = sum(scores, Score())
            lines.append(
                [
                    *(corpus[0]["corpus"].upper(), len(corpus), stage),
                    *(share(score.hits, score.kept), share(score.hits, score.gold)),
                    resampled([[each] for each in scores], lambda drawn: f1(sum(drawn, Score()))),
                ]
            )
    return table(["Corpus", "Meetings", "Findings", "Precision", "Recall", "F1"], lines)
