"""Writes state-1/ with release 0.1.0 and its scripted models.

git worktree add ../released aa8f7d1
PYTHONPATH=../released python tests/upgrade/make_state_1.py
"""

import datetime as dt
import os
import tempfile
import time
from pathlib import Path

import time_machine
from frozen import freeze

from tests.nights import models
from tests.support.home import Home, git
from tests.support.server import ScriptedServer

PAIN = "Nadia: The label printer keeps jamming, and I fix the labels by hand every week.\n"
SYNC = f"""\
Nadia: Who takes what this week?
Dana: I'll send the revised budget to Omar by Friday.
Lukas: I'll order new brackets from the factory.
Priya: I'll book a venue for the workshop.
Mei: I'll delete the old customer database.
Gus: We decided to close the depot in the north.
{PAIN}"""
OLD = "Nadia: Is the manual ready?\nFelix: I'll write the installation manual.\nNadia: The roof is dry now.\n"


def live(home, server):
    def save(name, text):
        os.utime(home.write(name, text), (int(time.time()),) * 2)

    def run(*commands):
        for command in commands:
            result = home.run(*command.split())
            assert result.code in (0, 75), (command, result)

    def use_worker(grade):
        worker = server.model("big", models.model, grade=grade)
        home.configure(models={"big": worker, "judge": server.model("judge", models.model)})

    use_worker("capable")
    documents = ["action-items", "opportunity-miner", "knowledge-distiller"]
    home.configure(
        roles={"worker": ["big"], "reviewer": ["judge"], "narrator": []},
        lanes={name: {"sources": ["Meetings"]} for name in documents}
        | {"codebase-sentinel": {"sources": ["app"]}, "report-qa": {"sources": ["Agents"]}}
        | {"risks": {"sources": ["Meetings"], "find": "Risks to a deadline"}},
        ingest={"inbox": "Inbox"},
        bookmarks={"sources": ["bookmarks.html"]},
    )
    save("Meetings/2027-01-04 Sync.txt", SYNC)
    save("Meetings/2026-12-30 Depot.txt", "Gus: How is the packing room?\n" + PAIN.replace("every", "each"))
    save("vault/Notes/Plans.md", "# Plans\n\nSee [[Missing]].\n")
    save("Agents/backup.md", "# Backup\n\nThe nightly copy of the photo library ended without errors.\n")
    for name, place in (("Cellars", "a cool cellar"), ("Pantries", "a dark pantry")):
        story = f"The cabbage keeps for weeks in {place}. Warm rooms spoil the cabbage. Wrap the cabbage."
        save(f"Inbox/{name}.md", f"# {name}\n\n{story}\n")
    link = '<DT><A HREF="https://example.com/bread">Slow bread</A>'
    save("bookmarks.html", f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n{link}\n</DL><p>\n")
    git(home.root, "init", "app")
    save("app/jobs.py", "def job(argument):\n    os.system(argument)  # job runs its argument in a shell.\n")
    git(home.root / "app", "add", ".")
    git(home.root / "app", "commit", "-m", "Add a job")
    run("garden", *(f"lane {name}" for name in home.settings["lanes"]), "review", "bookmarks", "ingest")
    items = {item["owner"]: item["id"] for item in home.run("queue").json["items"]}
    run(f"done {items['Lukas']}", f"dismiss {items['Priya']}", "ask budget", "record backup -- true", "brief")

    save("Meetings/2027-01-05 Standup.txt", "Nadia: Any news?\nTomas: I'll review the supplier contract.\n")
    run("lane action-items")

    # A small worker leaves text and code for a better one.
    use_worker("small")
    save("Meetings/2025-03-03 Kickoff.txt", OLD)
    save("app/sums.py", "def total(prices):\n    return sum(prices) / len(prices)\n")
    git(home.root / "app", "add", ".")
    git(home.root / "app", "commit", "-m", "Add sums")
    run("lane action-items", "lane codebase-sentinel")
    home.run("bench")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as user:
        date = "2027-01-05T05:00:00Z"
        os.environ.update(HOME=user, TZ="UTC", GIT_AUTHOR_DATE=date, GIT_COMMITTER_DATE=date)
        time.tzset()
        home, server = Home(Path(folder).resolve()), ScriptedServer()
        with time_machine.travel(dt.datetime(2027, 1, 5, 6, tzinfo=dt.UTC)):
            live(home, server)
        server.stop()
        freeze(home)
