import contextlib
import datetime as dt

import pytest

from assistant import tools
from assistant.tools.corpus import Corpus
from assistant.tools.entries import ToolError
from core import state
from tests.support.models import use_pair

SECRET = "ghp_" + "a1b2c3d4e5f6" * 3
LAUNCH = """\
Omar: The lamp gets the larger battery from now on.
Dana: I'll send the revised budget to Omar by Friday.
Omar: I'll give Dana the parts list for the lamp.
"""
LOG = """\
## 2026-03-09
- The lamp hinge squeaks in the cold room.
## 2026-03-16
- Lukas oiled the lamp hinge at last.
"""


@pytest.fixture(autouse=True)
def launch(home):
    home.configure(me="Omar", lanes={"action-items": {"sources": ["Meetings"]}})
    home.write("vault/Workshop.md", LOG)
    return home.write("Meetings/2026-03-02 Launch.txt", LAUNCH)


@pytest.fixture
def call(home):
    def run(tool, **given):
        with contextlib.closing(state.open_state(home.state)) as db:
            return tools.run_tool(Corpus(home.config, db, 30), tool, given)

    return run


def days(found):
    return sorted({entry.quote.date.day for entry in found.entries})


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"words": "lamp"}, [2, 9, 16]),
        ({"words": "lamp", "since": "2026-03-09"}, [9, 16]),
        ({"words": "lamp", "since": "2026-03-03", "until": "2026-03-15"}, [9]),
        ({"words": "lamp", "person": "Lukas"}, [16]),
        ({"words": "lamp", "meeting": "launch", "since": None}, [2]),
        ({"words": "lamp", "meeting": "hinge"}, []),
        ({"person": "Dana Reyes"}, [2]),
        ({"meeting": "workshop"}, [9, 16]),
        ({"until": "2026-03-09"}, [2, 9]),
    ],
)
def test_search_by_words_date_person_and_meeting(call, given, expected):
    assert days(call("search", **given)) == expected


def test_a_cut_list_says_so(call):
    assert call("search", words="lamp", limit=1).partial
    assert not call("search", words="squeaks").partial


@pytest.mark.parametrize(
    ("tool", "given", "told"),
    [
        ("find", {}, "The tools are search, read, tasks, decisions, status. There is none named `find`"),
        ("search", {"query": "lamp"}, "words, person, meeting, limit. `query`: Extra inputs"),
        ("search", {"since": "last week"}, "`since`: Input should be a valid date"),
        ("search", {"since": "2026-03-09", "until": "2026-03-01"}, "`since` is after `until`"),
        ("search", {"words": "the"}, "give `words`"),
        ("search", {"words": "lamp " * 200}, "at most 500 characters"),
        ("tasks", {"limit": 1000}, "less than or equal to 25"),
        ("tasks", {"state": "late"}, "'open', 'suggested', 'done' or 'dismissed'"),
        ("read", {}, "`path`: Field required"),
    ],
)
def test_a_wrong_call_is_told_what_is_wrong(call, tool, given, told):
    with pytest.raises(ToolError, match=told):
        call(tool, **given)


def test_the_pages_of_a_file_give_all_of_it_even_on_one_line(home, call):
    text = " ".join(f"The crate number {number} holds some spare lamps." for number in range(100))
    path, read = str(home.write("vault/Stock.md", text)), []
    for page in range(1, 10):
        found = call("read", path=path, page=page)
        read += [entry.quote.text for entry in found.entries]
        if not found.partial:
            break
    assert (page, " ".join(read)) == (3, text)
    with pytest.raises(ToolError, match="ends at line 1"):
        call("read", path=path, line=2)


def test_read_starts_at_the_line(call, launch):
    (entry,) = call("read", path=str(launch), line=3).entries
    assert (entry.quote.lines, entry.quote.date) == ((3, 3), dt.date(2026, 3, 2))


def test_only_sources_and_the_vault_can_be_read(home, call):
    private = home.write("Private/diary.md", "The walrus is private.")
    (home.vault / "link.md").symlink_to(private)
    hidden = home.write("vault/.hidden/a.md", "The walrus is hidden.")
    generated = home.write("vault/Moved.md", "---\ngenerated_by: nightlanes\n---\nThe walrus is invented.")
    paths = [
        private,
        home.vault / "link.md",
        home.vault / "../Private/diary.md",
        hidden,
        generated,
        home.file,
    ]
    for path in [*paths, home.state / "state.db", home.vault, "\0"]:
        with pytest.raises(ToolError, match=r"no file of the sources|was generated"):
            call("read", path=str(path))
    assert call("search", words="walrus").entries == []


def test_secrets_are_masked_in_text_names_and_errors(home, call):
    home.write(f"vault/Deploy {SECRET}.md", f"The deploy token is {SECRET} for now.")
    (entry,) = call("search", words="deploy").entries
    with pytest.raises(ToolError) as error:
        call(SECRET)
    assert SECRET[4:] not in f"{entry.shown} {entry.quote} {error.value}"


def test_a_result_is_capped(home, call):
    for number in range(25):
        home.write(f"vault/{number}.md", f"The walrus {number} " + "x" * 480 + ". " + "Then more of it. " * 9)
    found = call("search", words="walrus", limit=25)
    assert "size limit" in found.partial
    assert 0 < sum(len(entry.shown) for entry in found.entries) <= tools.LONGEST_RESULT


def test_what_is_not_known_is_not_an_empty_list(home, call):
    home.configure(lanes={"action-items": {"sources": ["Unmounted"]}})
    assert "Unmounted: does not exist" in call("search", words="lamp").gaps[0]
    assert "is not set up" in call("decisions").gaps[0]
    assert "No step has run" in call("status").gaps[0]


@pytest.fixture
def queued(home, server, monkeypatch):
    claims = {
        "budget": "Dana: Send the revised budget to Omar by Friday",
        "parts": "Omar: Give Dana the parts list",
    }
    use_pair(home, server, monkeypatch, claims, queue={"first_look": "9999d"})
    home.run("lane", "action-items")
    home.run("review")


def test_tasks_by_owner_person_deadline_and_state(home, call, queued):
    def owners(**given):
        return [entry.quote.task.partition(":")[0] for entry in call("tasks", **given).entries]

    assert owners() == ["Omar", "Dana"]
    assert owners(owner="me", person="Dana Reyes") == ["Omar"]
    assert owners(due_by="2026-03-06") == owners(words="budget", limit=1) == ["Dana"]
    assert owners(person="Lukas") == []
    home.run("done", home.query("SELECT id FROM queue WHERE owner = 'Dana'")[0]["id"])
    assert (owners(), owners(state="done")) == (["Omar"], ["Dana"])


def test_no_tool_changes_a_file_or_runs_a_probe(home, call, queued, launch):
    def files():
        return {
            f: f.read_bytes() for f in home.root.rglob("*") if f.is_file() and home.state not in f.parents
        }

    home.configure(probes=[{"kind": "command", "name": "review", "run": ["touch", str(home.root / "ran")]}])
    note = home.vault / "Nightlanes/Queue.md"
    note.write_text(note.read_text().replace("[ ]", "[x]", 1))
    before = files()
    calls = {"search": {"words": "lamp"}, "read": {"path": str(launch)}, "status": {"words": "review"}}
    given = {tool: call(tool, **calls.get(tool, {})).entries for tool in tools.TOOLS}
    assert "review: last started" in given["status"][0].shown
    assert files() == before
    # The tick counts, though it is not yet taken over.
    assert len(given["tasks"]) == 1
    assert home.query("SELECT DISTINCT state FROM queue") == [{"state": "open"}]
