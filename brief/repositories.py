"""A line for each repository, from what the sentinel counted."""

from brief.sheet import Repository
from core.report import Activity
from core.text.phrases import count, shorten, some_of
from review.reports.store import Stored

SUBJECTS_SHOWN = 2


def repositories_in(reports: list[Stored]) -> list[Repository]:
    """Return the busiest first, and one line also where the sentinel ran twice."""
    runs: dict[str, list[Activity]] = {}
    notes: dict[str, str] = {}
    for stored in reversed(reports):
        for activity in stored.report.activity:
            runs.setdefault(activity.repository, []).append(activity)
            notes.setdefault(activity.repository, str(stored.note))
    totals = sorted(map(_total, runs.values()), key=lambda each: -sum(each.authors.values()))
    return [
        Repository(name=each.repository, text=text, report=notes[each.repository])
        for each in totals
        if (text := _worded(each))
    ]


def _total(runs: list[Activity]) -> Activity:
    total = runs[0].model_copy(deep=True)
    for run in runs[1:]:
        for author, commits in run.authors.items():
            total.authors[author] = total.authors.get(author, 0) + commits
        total.subjects += run.subjects
        total.elsewhere += run.elsewhere
        total.releases += run.releases
        total.dependencies_added += run.dependencies_added
        total.dependencies_removed += run.dependencies_removed
        total.dependencies_updated += run.dependencies_updated
        total.migrations += run.migrations
    return total


def _worded(activity: Activity) -> str:
    sentences = []
    if commits := sum(activity.authors.values()):
        subjects = ", ".join(f"“{shorten(each, 60)}”" for each in activity.subjects[:SUBJECTS_SHOWN])
        lead = ", including" if commits > SUBJECTS_SHOWN else ":"
        sentences.append(f"{count(commits, 'commit')} by {some_of(list(activity.authors))}{lead} {subjects}")
    if activity.releases:
        sentences.append(f"Tagged {some_of(activity.releases)}")
    changes = {
        "added": activity.dependencies_added,
        "removed": activity.dependencies_removed,
        "updated": activity.dependencies_updated,
    }
    if said := [f"{verb} {some_of(names, 2)}" for verb, names in changes.items() if names]:
        sentences.append(f"Dependencies: {'; '.join(said)}")
    if activity.migrations:
        sentences.append(count(activity.migrations, "migration"))
    if activity.elsewhere:
        sentences.append(f"{count(activity.elsewhere, 'commit')} not on {activity.branch} yet")
    return " ".join(f"{sentence}." for sentence in sentences)
