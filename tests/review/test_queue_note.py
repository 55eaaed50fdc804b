"""The queue note in both directions: stale copies, edits, boxes in other notes, and suggestions."""

import datetime as dt
import json
import os
import random
import textwrap
from pathlib import Path

import pytest
import time_machine

from core.vault import Vault
from review import queue
from review.queue import checklist, history
from review.queue.history import Citation
from tests.support.admitting import admitted, kept
from tests.support.home import git

BUDGET, VENUE, DESKS = "Dana: Send the budget", "Priya: Book a venue", "Omar: Order desks"


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(dt.datetime(2027, 1, 5, 6).astimezone()) as clock:
        yield clock


class Person:
    def __init__(self, home, run):
        self.home, self.run = home, run
        self.note = home.vault / "Nightlanes/Queue.md"
        self.meetings = 0

    def hears(self, *claims, source=None, **fields):
        """Return the new items' ids."""
        self.meetings += 1
        path = self.home.write(source or f"Meetings/{self.meetings}.txt", "\n".join(claims))
        findings = [
            kept(claim, (at, f"quoted {claim.lower()}"), **fields) for at, claim in enumerate(claims, 1)
        ]
        admitted(self.home, path, *findings)
        self.sync()
        return [finding.id for finding in findings]

    def has_read(self, path, number, claim, **fields):
        quote = path.read_text().splitlines()[number - 1].removeprefix("- ")
        (item,) = admitted(self.home, path, kept(claim, (number, quote), origin="code", **fields))
        self.sync()
        return item

    def sync(self):
        checklist.sync(self.run)
        return [item.state for item in self.items()]

    def items(self):
        return [self.item(row["id"]) for row in self.run.db.execute("SELECT id FROM queue ORDER BY rowid")]

    def item(self, item_id):
        return queue.find(self.run.db, item_id)

    @property
    def text(self):
        return self.note.read_text()

    def line(self, words):
        (line,) = [line for line in self.text.splitlines() if words in line]
        return line

    def saves(self, text):
        self.note.write_text(text)
        return self.sync()

    def edits(self, old, new):
        assert old in self.text
        return self.saves(self.text.replace(old, new))

    def deletes(self, words):
        return self.edits(self.line(words) + "\n", "")

    def under(self, heading):
        return self.text.partition(heading)[2].partition("\n#")[0]


@pytest.fixture
def me(home):
    home.configure(me="Omar")
    with home.open_run() as run:
        yield Person(home, run)


def test_an_older_copy_keeps_its_tick_and_dismisses_nothing(me):
    me.hears(BUDGET)
    old = me.text
    me.hears(VENUE, "Mei: Delete the old database")
    assert me.saves(old.replace("[ ] Dana", "[x] Dana")) == ["done", "open", "waiting"]
    assert VENUE in me.text and "Mei" in me.under("## Waiting for approval")


def test_an_older_copy_undoes_nothing(me):
    budget, venue = me.hears(BUDGET, VENUE, due="2027-01-08")
    old = me.text
    me.home.run("done", budget)
    me.edits(me.line(VENUE), me.line(VENUE).replace("a venue", "the **barn**").replace("01-08", "03-01"))
    new = me.line("barn")
    assert me.saves(old) == ["done", "open"]
    assert (me.line("barn"), me.item(venue).due) == (new, dt.date(2027, 3, 1))


def test_a_note_cut_at_any_byte_changes_no_item(me):
    me.hears(BUDGET, DESKS, due="2027-01-08")
    items = me.items()
    for size in range(0, len(me.note.read_bytes()), 7):
        me.note.write_bytes(me.note.read_bytes()[:size])
        me.sync()
        assert me.items() == items, size
        assert (me.text.count(BUDGET), me.text.count(DESKS)) == (1, 1)
        me.note.unlink()
        me.sync()


@pytest.mark.parametrize(
    "reformat",
    [
        lambda line, key: line.replace(f"🆔 {key} 📅 2027-01-08", f"[id:: {key}]  [due:: 2027-01-08]"),
        lambda line, key: line.replace(f" 🆔 {key}", ""),
        lambda line, key: line.replace("- [ ]", "1. [ ]").replace("🆔 ", "🆔\ufe0f\u00a0"),
        lambda line, key: textwrap.fill(
            line, 30, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
        ),
        lambda line, key: f"| {line[6:]} |",
        lambda line, key: f"```\n{line}",
    ],
)
def test_a_reformatted_line_is_the_same_item(me, reformat):
    (key,) = me.hears(DESKS, due="2027-01-08")
    items = me.items()
    me.edits(me.line(DESKS), reformat(me.line(DESKS), key))
    assert me.items() == items


def test_headings_in_another_case_are_the_same_parts(me):
    me.hears(BUDGET, DESKS)
    me.edits("## Waiting on others", "## Waiting On Others")
    me.hears(VENUE)
    assert me.text.lower().count("## waiting on others") == 1


def test_a_deletion_is_undone_by_reopen_or_by_the_lines_return(me):
    budget, _ = me.hears(BUDGET, VENUE)
    venue = me.line(VENUE)
    me.deletes(BUDGET)
    assert me.deletes(VENUE) == ["dismissed", "dismissed"]
    since = dt.datetime(2027, 1, 5).astimezone()
    assert [item.closed_by for item in queue.closed_since(me.run.db, me.run.config, since)] == [
        "deletion"
    ] * 2
    assert me.home.run("reopen", budget).code == 0
    assert me.saves(f"{me.text}{venue}\n") == ["open", "open"]
    assert [event.kind for event in history.events(me.run.db, budget)] == ["said", "closed", "reopened"]


@pytest.mark.parametrize("pasted_late", [False, True])
def test_a_line_moved_to_another_note_is_tracked_there(me, pasted_late):
    (key,) = me.hears(DESKS, due="2027-01-08")
    line = me.line(DESKS)
    if pasted_late:
        me.deletes(DESKS)
    daily = me.home.write("vault/Daily/2027-01-05.md", f"{line}\n")
    saved = dt.datetime.now().timestamp()
    os.utime(daily, (saved, saved))
    assert (me.sync() if pasted_late else me.deletes(DESKS)) == ["open"]
    assert me.line(DESKS).startswith("- Omar") and "[[Daily/2027-01-05" in me.line(DESKS)
    assert me.has_read(daily, 1, "Order desks") == key
    daily.write_text(line.replace("[ ]", "[x]"))
    assert me.sync() == ["done"]


def test_the_note_is_left_alone_in_a_rebase_or_a_conflict(me):
    me.hears(BUDGET)
    git(me.home.vault, "init")
    (me.home.vault / ".git/rebase-merge").mkdir()
    before = me.text
    me.hears(VENUE)
    assert me.text == before
    (me.home.vault / ".git/rebase-merge").rmdir()
    conflict = before.replace(me.line(BUDGET), "<<<<<<< ours\n=======\n>>>>>>> theirs")
    assert (me.saves(conflict), me.text) == (["open", "open"], conflict)
    assert [fact.level for fact in me.run.facts] == ["WARN", "WARN"]


def test_a_write_that_fails_dismisses_nothing(me, monkeypatch):
    me.hears(BUDGET)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Vault, "write", lambda *_, **__: 1 / 0)
        me.hears(VENUE)
    assert me.sync() == ["open", "open"]
    assert VENUE in me.text


def test_a_moved_folder_takes_its_ticks_along(me):
    me.hears(BUDGET, VENUE)
    me.note.write_text(me.text.replace("[ ] Dana", "[x] Dana"))
    me.note.parent.rename(me.home.vault / "Elsewhere")
    assert me.sync() == ["done", "open"]
    assert "Elsewhere/Queue.md" in me.run.facts[0].text


def test_a_note_that_is_a_link_is_named_as_one(me):
    me.hears(BUDGET)
    me.note.symlink_to(me.note.rename(me.home.vault / "Mine.md"))
    assert "symbolic link" in me.home.run("queue").json["summary"]


def test_a_lost_state_takes_the_notes_items_up_again(me):
    me.hears(BUDGET, "Mei: Delete the old database", due="2027-01-08")
    before = [(item.id, item.claim, item.owner, item.state, item.due) for item in me.items()]
    me.run.db.executescript(
        "DELETE FROM queue; DELETE FROM queue_lines; UPDATE queue_revision SET recorded = 0, written = 0"
    )
    me.sync()
    assert [(item.id, item.claim, item.owner, item.state, item.due) for item in me.items()] == before


@pytest.mark.parametrize("name", ["Go ✅ or no-go ❌", "🆔 deadbeef", "Call (owner:: Eve)", "📅 2020-01-01"])
def test_nothing_in_a_notes_name_is_a_field(me, name):
    (key,) = me.hears(BUDGET, source=f"vault/{name}.md")
    assert me.edits("the budget", "the Hilton ❌ budget") == ["open"]
    assert (me.item(key).owner, me.item(key).due, name in me.text) == ("Dana", None, False)


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("2027-01-08", "2027-03-01", {"due": "2027-03-01"}),
        (" 📅 2027-01-08", "", {"due": None}),
        ("2027-01-08", "2027-02-30", {}),
        ("📅 2027-01-08", "[due:: 2027-03-01] [priority:: low]", {"due": "2027-03-01", "priority": "low"}),
        ("📅", "⏫ ⏳ 2027-02-01 📅", {"priority": "high", "snoozed": "2027-02-01"}),
        ("2027-01-08", "2027-01-08 🛫 2027-02-01 #money ^a1", {"snoozed": "2027-02-01"}),
        ("the budget", "the **final** [[Budget 27|budget]]", {"claim": "Dana: Send the final budget"}),
        ("] Dana:", "] Omar:", {"owner": "Omar", "claim": "Omar: Send the budget"}),
    ],
)
def test_an_edit_is_the_truth_and_stays_as_written(me, old, new, changed):
    me.hears(BUDGET, due="2027-01-08")
    (before,) = me.home.run("queue").json["items"]
    edited = me.line(BUDGET).replace(old, new)
    me.edits(me.line(BUDGET), edited)
    assert me.home.run("queue").json["items"] == [before | changed]
    assert edited in me.text.splitlines()


def test_a_recap_joins_an_item_that_was_postponed(me):
    me.hears(BUDGET, due="2027-01-08")
    me.edits("2027-01-08", "2027-03-01")
    me.hears(BUDGET, due="2027-01-08", day="2027-01-05")
    assert [item.due for item in me.items()] == [dt.date(2027, 3, 1)]


def test_others_items_are_by_person_with_their_age_and_follow_their_owner(me, clock):
    budget, *_ = me.hears(BUDGET, VENUE, DESKS)
    me.hears("Dana Reyes: Sign the lease")
    clock.shift(dt.timedelta(days=2))
    me.edits(me.line(BUDGET), f"{me.line(BUDGET)} [owner:: Priya]\n  - my remark")
    assert "lease" in me.under("### Dana · 3 days")
    assert "Priya: Send the budget" in me.under("### Priya") and "my remark" in me.under("### Priya")
    queue.hand_on(me.run.db, me.item(budget), "Omar")
    me.sync()
    assert "Omar: Send the budget" in me.under("## Mine") and DESKS in me.under("## Mine")
    me.deletes("lease")
    assert "### Dana" not in me.text


def test_without_me_there_is_one_list(home):
    with home.open_run() as run:
        anyone = Person(home, run)
        anyone.hears(BUDGET, DESKS)
    assert [line for line in anyone.text.splitlines() if line.startswith("##")] == ["## To do"]


def test_the_persons_own_lines_are_items_and_are_not_touched(me):
    me.hears(DESKS)
    own = "- [ ] Groceries: water the plants 📅 2027-01-06"
    me.saves(f"{me.text}{own}\n- [x] Long done\n- a thought\n```\n- [ ] An example\n```\n")
    _, item = me.items()
    assert (item.claim, item.owner, item.due, me.line("plants")) == (
        own[6:33],
        None,
        dt.date(2027, 1, 6),
        own,
    )
    assert me.edits("the plants", "the big plants") == ["open", "open"]
    me.home.run("done", item.id)
    assert me.line("plants") == "- [x] Groceries: water the big plants 📅 2027-01-06"


def test_an_own_line_reaches_ask_and_draft(me):
    me.hears(BUDGET)
    me.saves(f"{me.text}- [ ] Dana: Return the ladder\n")
    assert "ladder" in me.home.run("ask", "ladder").json["passages"][0]["task"]
    for arguments in ((me.items()[1].id,), ("--person", "Dana")):
        assert "ladder" in Path(me.home.run("draft", *arguments).json["draft"]).read_text()


def test_the_plug_ins_settings_are_followed(me):
    statuses = {"customStatuses": [{"symbol": "d", "type": "DONE"}]}
    settings = {"globalFilter": "#task", "taskFormat": "dataview", "statusSettings": statuses}
    me.home.write("vault/.obsidian/plugins/obsidian-tasks-plugin/data.json", json.dumps(settings))
    (key,) = me.hears(DESKS, due="2027-01-08")
    assert me.line(DESKS).endswith(f"#task [id:: {key}] [due:: 2027-01-08]")
    assert me.edits("[ ]", "[d]") == ["done"]


def test_a_box_in_the_vault_is_linked_and_followed_where_it_is(me):
    plan = me.home.write("vault/Plan.md", "- [ ] Order new desks ⏫ 📅 2027-01-08\n- [ ] Book a venue\n")
    desks = me.has_read(plan, 1, "Order new desks", due="2027-01-08")
    me.has_read(plan, 2, "Book a venue")
    assert "[ ]" not in me.text and "[[Plan|Plan]]" in me.line("desks")
    plan.write_text("Intro\n- [ ] Order six new desks ⏫ 📅 2027-02-01\n- [-] Book a venue\n")
    assert me.has_read(plan, 2, "Order six new desks", due="2027-02-01") == desks
    item = me.item(desks)
    assert (item.claim, item.due, item.priority) == ("Order six new desks", dt.date(2027, 2, 1), "high")
    plan = plan.rename(plan.with_name("Office.md"))
    assert me.sync() == ["open", "dismissed"] and "[[Office" in me.line("six new desks")
    for old, new, state in (("[ ]", "[x]", "done"), ("[x]", "[ ]", "open")):
        plan.write_text(plan.read_text().replace(old, new))
        assert me.sync()[0] == state
    text = plan.read_text()
    plan.unlink()
    assert me.sync()[0] == "open" and me.line("desks").startswith("- [ ] ")
    plan.write_text(text)
    assert me.sync()[0] == "open" and "[ ]" not in me.text


def test_two_boxes_with_the_same_words_are_two_tasks_unless_carried_over(me):
    notes = [me.home.write(f"vault/{name}.md", f"- [ ] Write the tests\n{name}") for name in "ABC"]
    first = me.has_read(notes[0], 1, "Write the tests")
    assert me.has_read(notes[1], 1, "Write the tests", detail="") != first
    assert me.has_read(notes[2], 1, "Write the tests", day="2027-01-05") == first
    notes[2].write_text("- [x] Write the tests")
    assert me.sync() == ["done", "open"]


def test_the_best_ten_are_suggested_and_one_tick_accepts(me, clock):
    keys = [
        me.hears(f"Omar: Ask about part {number}.", tentative=True, rank=number / 20)[0]
        for number in range(12)
    ]
    shown = [row for row in me.under("## Suggested").splitlines() if "🆔" in row]
    assert [row[-8:] for row in shown] == keys[:1:-1]
    assert "Said: “quoted omar: ask about part 11.”" in me.text
    assert me.home.run("queue").json["summary"] == "0 open, 0 waiting for approval, 12 suggested."
    ticked = me.text.replace("[ ] Omar: Ask about part 11", "[x] Omar: Ask about part 11")
    for _ in range(2):
        assert me.saves(ticked)[11] == "open"
    assert "- [ ] Omar: Ask about part 11" in me.under("## Mine") and "about part 1." in me.text
    assert me.home.run("approve", keys[0]).code == 0
    reports = [json.loads(path.read_text()) for path in me.note.parent.glob("Reports/*.json")]
    assert {each["findings"][0]["item"] for each in reports} == {None, keys[0], keys[11]}
    clock.shift(dt.timedelta(days=15))
    assert me.sync() == ["open", *["dismissed"] * 10, "open"]
    assert "🆔" not in me.under("## Suggested")


def test_a_tick_accepts_a_risky_suggestion_but_does_not_approve_it(me):
    me.hears("Mei: Delete the old database", tentative=True)
    assert me.edits("[ ]", "[x]") == ["waiting"]


def test_a_sure_finding_puts_its_suggestion_on_the_list(me):
    me.hears(DESKS, tentative=True)
    me.hears(DESKS, day="2027-01-05")
    assert me.sync() == ["open"] and DESKS in me.under("## Mine") and "Said:" not in me.text


def test_what_is_like_several_dismissed_items_is_suggested(me):
    for owner in ("Dana", "Priya", "Mei", "Ben"):
        (key,) = me.hears(f"{owner}: Share the meeting recording")
        assert me.item(key).state == ("suggested" if owner == "Ben" else "open")
        me.home.run("dismiss", key)
    me.hears("Cy: Share the budget")
    me.hears("Cy: Share the meeting recording", due="2027-01-08")
    assert me.sync()[-2:] == ["open", "open"]


def test_what_looks_done_shows_its_quote_until_it_is_ticked_or_denied(me):
    for key in me.hears(BUDGET, VENUE):
        said = Citation(quote=f"That went out, {key} [x]", date="2027-01-05", path=me.home.root / "Later.txt")
        queue.set_looks(me.run.db, me.item(key), "done", said)
    assert me.sync() == ["open", "open"] and me.text.count("Looks done: “That went out") == 2
    assert [item["looks"] for item in me.home.run("queue").json["items"]] == ["done", "done"]
    me.edits("[ ] Dana", "[x] Dana")
    assert me.deletes("Looks done") == ["done", "open"]
    assert "Looks" not in me.text and me.items()[1].looks is None


def test_queue_counts_and_lists_each_state(me):
    _, venue, desks, _ = me.hears(BUDGET, VENUE, DESKS, "Mei: Delete the old database")
    me.hears("Look into it", tentative=True)
    me.home.run("done", venue)
    me.home.run("dismiss", desks)
    assert [item["state"] for item in me.home.run("queue").json["items"]] == ["open", "waiting"]
    result = me.home.run("queue", "--all").json
    assert [item["state"] for item in result["items"]] == [
        "open",
        "waiting",
        "suggested",
        "done",
        "dismissed",
    ]
    assert result["summary"] == "1 open, 1 waiting for approval, 1 suggested, 1 done, 1 dismissed."


@pytest.mark.parametrize("seed", range(6))
def test_no_mix_of_edits_stale_copies_and_syncs_loses_an_open_task(me, seed):
    chance = random.Random(seed)
    copies, may_be_closed = [], set()
    me.hears(DESKS)
    for step in range(50):
        text = me.text
        copies.append(text)
        item = chance.choice(me.items())
        line = next((row for row in text.splitlines() if item.claim in row), "")
        act = chance.choice("hear hear own tick delete date move done reopen stale stale cut lose".split())  # noqa: SIM905
        if act == "hear":
            owner = chance.choice(["Omar", "Dana", "Priya"])
            me.hears(f"{owner}: Check part {step}.", tentative=chance.random() < 0.2)
        elif act == "own":
            text += f"- [ ] My own errand {step}.\n"
        elif act in ("done", "reopen"):
            me.home.run(act, item.id)
            (may_be_closed.add if act == "done" else may_be_closed.discard)(item.id)
        elif act == "stale":
            text = chance.choice(copies)
        elif act == "cut":
            # By row and column, so that the length of the temporary folder's name changes nothing.
            rows = text.splitlines(keepends=True)
            at, column = chance.randrange(len(rows)), chance.randrange(50)
            # Half of a person's own line is a line that they could have written.
            text = "".join(rows[:at]) + ("" if "My own" in rows[at] else rows[at][:column])
        elif act == "lose":
            text = ""
        elif act == "date" and line:
            text = text.replace(line, f"{line.partition(' 📅')[0]} 📅 2027-03-{step % 28 + 1:02}")
        elif act == "tick" and line:
            text = text.replace(line, line.replace("[ ]", "[x]"))
            may_be_closed |= set() if item.state == "suggested" else {item.id}
        elif act == "delete" and line:
            text = text.replace(f"{line}\n", "")
            may_be_closed.add(item.id)
        elif act == "move" and line.startswith("- [ ]"):
            me.home.write(f"vault/Daily/{step}.md", f"{line}\n")
            text = text.replace(f"{line}\n", "")
        if text != copies[-1]:
            copies.append(text)
            me.saves(text)
        claims = [each.claim for each in me.items()]
        assert len(set(claims)) == len(claims), (step, act)
        for each in me.items():
            assert each.state not in queue.CLOSED or each.id in may_be_closed, (step, act, each)
            assert each.state != "open" or me.text.count(each.claim) == 1, (step, act, each)
        settled = me.text
        me.sync()
        assert me.text == settled, (step, act)
