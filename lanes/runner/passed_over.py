"""Names the files in a lane's sources that it has not read, in every run until it has."""

from collections.abc import Sequence
from pathlib import Path

from core.fact import Fact
from core.text.phrases import count
from core.text.secrets import mask
from facts.folders import Listing, unread_in
from facts.repository.checkout import printable
from lanes.runner.job import Job

# In the brief. A report names more.
NAMES_SHOWN, NAMES_REPORTED = 10, 200


def name_unread(job: Job, listing: Listing, unreadable: Sequence[tuple[str, str]]) -> None:
    """`unreadable` has the path and the problem of each file that was tried."""
    documents, media, others = unread_in(listing)
    unread = [*unreadable, *((path, f"is {why}.") for path, why in documents)]
    reported = {fact.name for fact in job.report.facts}
    job.report.facts += [
        unread_fact(*each) for each in unread[:NAMES_REPORTED] if _name(each[0]) not in reported
    ]
    # One line under one name, or a file that left the first ten would pass for resolved.
    if unread:
        named = " ".join(f"{_name(path)} {why}" for path, why in unread[:NAMES_SHOWN])
        job.run.note(f"{job.lane.name}: unread", "WARN", f"{count(len(unread), 'file')} not read. {named}")
    if media:
        text = f"{count(len(media), 'file')} not read, as they hold no text"
        _inform(job, "pictures and recordings", text)
    if others:
        named = ", ".join(map(_name, others[:NAMES_SHOWN]))
        more = ", …" if len(others) > NAMES_SHOWN else ""
        text = f"{count(len(others), 'file')} of code, data or settings, or copies of one that is read"
        _inform(job, "other files", f"{text}: {named}{more}")


def unread_fact(path: str, why: str) -> Fact:
    return Fact(_name(path), "WARN", mask(f"{printable(path)} {why}"))


def _inform(job: Job, name: str, text: str) -> None:
    job.fact(name.capitalize(), "INFO", text)
    job.run.note(f"{job.lane.name}: {name}", "INFO", text)


def _name(path: str) -> str:
    return mask(printable(Path(path).name))
