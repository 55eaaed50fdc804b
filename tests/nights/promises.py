"""What must be true after every night, and what must be true again after a good one."""

import json
import re
from collections import Counter
from pathlib import Path

from core.config.lanes import BUILTIN_LANES
from core.fact import PROBLEMS
from core.schedule import due
from core.text import frontmatter
from tests.support.home import git
from tests.support.mailbox import body


def after_any_night(house):
    """The six promises, in order. That nothing was lost shows in full only after a good night."""
    prompts_stayed_here(house)
    only_true_findings_are_queued(house)
    nothing_failed_open(house)
    nothing_is_half_written(house)
    what_the_person_wrote_stands(house)
    the_brief_went_out(house)


def prompts_stayed_here(house):
    ports = [house.server.url.rpartition(":")[2], house.mailbox.port]
    assert house.night.addresses <= {f"('127.0.0.1', {port})" for port in ports}


def only_true_findings_are_queued(house):
    items = house.home.query("SELECT * FROM queue")
    assert Counter(item["claim"] for item in items) <= Counter(house.tasks + house.bugs)
    for item in items:
        source = (house.home.root / item["path"]).read_text()
        assert " ".join(json.loads(item["evidence"])["quote"].split()) in " ".join(source.split())


def nothing_failed_open(house):
    results = {name: result for name, result in house.night.results.items() if name != "brief"}
    assert house.home.query("SELECT summary FROM runs WHERE summary LIKE '%Crashed%'") == []
    if owed(house) or any(result is None or result.code for result in results.values()):
        assert "ATTENTION" in house.brief()
        # An open bug alone would give that status too.
        assert [
            row
            for row in re.findall(r".*\((?:WARN|FAIL|UNKNOWN), ", house.brief())
            if not is_a_bug(house, row)
        ]
    for pattern in house.night.named:
        assert re.search(pattern, house.brief() + details(house))


def is_a_bug(house, row):
    return any(bug.rstrip(".") in row for bug in house.bugs)


def details(house):
    """Return the day's notes, which tell what needs nobody and is therefore not in the mail."""
    notes = house.queue.parent.glob(f"Briefs/{house.now.date()} brief*.md")
    return "".join(note.read_text() for note in notes).replace("\\", "")


def owed(house):
    """Return the tasks that are not in the queue note once, and the sources without exactly one note."""
    listed = house.queue.read_text() if house.queue.exists() else ""
    notes = Counter(each.get("title") for each in properties(house.home.vault / "Nightlanes" / "Sources"))
    links = Counter(each.get("url") for each in properties(house.home.root / "Inbox"))
    counts = {task: listed.count(task) for task in house.tasks if task not in house.ticked}
    counts |= {name: (notes + links)[name] for name in house.articles + house.links}
    assert max(counts.values()) <= 1, "duplicated"
    return [name for name, count in counts.items() if not count]


def properties(folder):
    return [frontmatter.split(note.read_text()).properties for note in folder.glob("*.md")]


def nothing_is_half_written(house):
    home = house.home
    assert home.query("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
    for folder in (home.vault / "Nightlanes", home.root / "Inbox", home.state / "outbox"):
        for file in folder.rglob("*"):
            if file.suffix == ".json":
                json.loads(file.read_bytes())
            elif file.suffix in (".md", ".eml"):
                assert file.read_bytes().endswith(b"\n"), file


def what_the_person_wrote_stands(house):
    home = house.home
    assert {name: (home.root / name).read_text() for name in house.files} == house.files
    assert [line for note, line in house.typed if note.read_text().count(line) != 1] == []
    assert not [task for task in house.ticked if f"- [ ] {task}" in house.queue.read_text()]
    committed = git(home.vault, "log", "--author=nightlanes", "--name-only", "--format=").splitlines()
    assert all(path.startswith("Nightlanes/") for path in committed if path)
    assert git(home.root / "remote.git", "for-each-ref") == ""


def the_brief_went_out(house):
    assert bool(house.mails()) == house.night.mail_works
    # Even a repeat keeps its Message-ID, by which a mail program drops it.
    sent = [(body(mail), mail["Message-ID"]) for mail in house.mailbox.messages]
    assert len(dict(sent)) == len(set(sent)) >= len(sent) - house.briefs_cut_short


def after_a_good_night(house):
    home = house.home
    assert {name: result.code for name, result in house.night.results.items() if result.code} == {}
    # An open bug needs the person, however well the night went.
    assert house.brief().startswith("ATTENTION" if house.bugs else "ALL CLEAR")
    facts = json.loads((home.state / "outbox" / f"{house.now.date()}.json").read_bytes())["facts"]
    assert sorted(each["text"] for each in facts if each["level"] in PROBLEMS) == sorted(house.bugs)
    assert owed(house) == []
    states = {item["claim"]: item["state"] for item in home.query("SELECT * FROM queue WHERE owner NOT NULL")}
    assert states == {task: "done" if task in house.ticked else "open" for task in house.tasks}
    friday = due.last_due(BUILTIN_LANES["knowledge-distiller"], house.now.timestamp())
    decided = [decision for decision, when in house.decisions.items() if when.timestamp() < friday]
    assert Counter(house.tasks + house.bugs + decided) - kept(house) - house.kept_before_loss == {}
    # A long list is cut short in the mail, and whole in the note.
    briefs = [
        *map(body, house.mailbox.messages),
        *map(Path.read_text, house.queue.parent.glob("Briefs/*.md")),
    ]
    assert [task for task in house.tasks if not any(task in each.replace("**", "") for each in briefs)] == []
    assert [*home.root.rglob("*.tmp"), *home.state.glob("outbox/*unsent")] == []
    # The brief comes after the commit, and what the person edited is theirs to commit.
    theirs = {note for note, _ in house.typed if note != house.queue}
    left = uncommitted(house) - house.uncommitted_at_loss
    assert [path for path in left if home.vault / path not in theirs and not is_the_briefs(house, path)] == []


def uncommitted(house):
    return set(git(house.home.vault, "ls-files", "--others", "--modified", "Nightlanes").splitlines())


def kept(house):
    """Count the kept claims in the reports that are in the vault."""
    notes = house.home.query("SELECT note FROM reports WHERE lane != 'opportunity-miner'")
    files = [(house.home.vault / row["note"]).with_suffix(".json") for row in notes]
    findings = [finding for file in files for finding in json.loads(file.read_bytes())["findings"]]
    claims = Counter(finding["claim"] for finding in findings if finding["verdict"] == "KEEP")
    assert set(claims.values()) == {1}
    return claims


def is_the_briefs(house, path):
    return re.search(rf"{house.now.date()} brief|Nightlanes home|Reports\.base|/Meetings/|/Weeks/", path)
