"""The runner that the lanes share, driven through action-items."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from core import clock
from tests.support.models import pointing_at, use_pair
from tests.support.ranking import stating, use_ranker

MEETING = """\
Omar: Where are we with the launch?
Dana: I'll send the revised budget to Omar by Friday.
Omar: Thanks, and the weather is lovely.
"""
CLAIMS = {"revised budget": "Dana will send the revised budget.", "brackets": "Lukas will order brackets."}


@pytest.fixture(autouse=True)
def set_up(home, server, monkeypatch):
    home.write("Meetings/sync.txt", MEETING)
    use_pair(home, server, monkeypatch, CLAIMS, lanes={"action-items": {"sources": ["Meetings"]}})


def lane(home):
    return home.run("lane", "action-items")


def grade(home, grade):
    home.settings["models"]["big"]["grade"] = grade
    home.configure()


def broken(body):
    return lambda request: request.send_json({"error": "out of memory"}, 500)


def test_code_cuts_the_quote_from_the_line_pointed_at(home):
    (report,) = lane(home).reports
    (finding,) = report["findings"]
    (evidence,) = finding["evidence"]
    assert (report["status"], report["worker"], finding["owner"]) == ("PENDING", "big", "Dana")
    assert (evidence["quote"], evidence["lines"]) == (MEETING.splitlines()[1].removeprefix("Dana: "), [2, 2])
    assert report["sources"][0]["path"] == str(home.root / "Meetings/sync.txt")
    assert home.query("SELECT step, model, outcome FROM calls") == [
        {"step": "lane action-items", "model": "big", "outcome": "ok"}
    ]


@pytest.mark.parametrize("change", ["nothing", "renamed", "copied", "saved with CRLF"])
def test_text_that_was_read_costs_no_model_call(home, server, change):
    lane(home)
    server.prompts.clear()
    file = home.root / "Meetings/sync.txt"
    if change == "renamed":
        file.rename(file.with_name("launch.txt"))
    elif change == "copied":
        shutil.copy(file, file.with_name("copy.txt"))
    elif change == "saved with CRLF":
        file.write_text(MEETING, newline="\r\n")
    result = lane(home)
    assert (result.code, result.json["reports"], server.prompts) == (0, [], [])


def test_an_added_paragraph_costs_only_itself(home, server):
    talk = "".join(f"Omar: Point {n} is about colours.\nDana: Colour {n} suits it.\n" for n in range(200))
    home.write("Meetings/sync.txt", MEETING + talk)
    lane(home)
    server.prompts.clear()
    home.write("Meetings/sync.txt", MEETING + talk + "Lukas: I will order brackets from the factory.\n")
    (report,) = lane(home).reports
    (prompt,) = server.asked("big")
    assert "Colour 199 " in prompt and "Colour 150 " not in prompt
    assert [finding["owner"] for finding in report["findings"]] == ["Lukas"]


def test_recent_meetings_are_read_first(home, server):
    (home.root / "Meetings/sync.txt").unlink()
    for year in (2021, 2023, 2022):
        home.write(f"Meetings/{year}-03-01.txt", f"Omar: The plan for {year} stands.\nDana: Good to hear.\n")
    lane(home)
    assert [re.search(r"20\d\d", prompt)[0] for prompt in server.asked("big")] == ["2023", "2022", "2021"]


@pytest.mark.parametrize("fault", [broken, "", "no JSON here", {"items": [{"lines": [99], "task": "x"}]}])
def test_what_the_worker_could_not_read_stays_queued(home, server, fault):
    server.script["big"] = fault
    result = lane(home)
    assert (result.code, result.reports[0]["status"]) == (75, "HELD")
    assert result.reports[0]["coverage"]["words_waiting"] > 0
    server.script["big"] = pointing_at(CLAIMS)
    assert len(lane(home).reports[-1]["findings"]) == 1


def test_the_next_worker_takes_over(home, server):
    home.settings["models"]["first"] = server.model("first", broken, grade="capable")
    home.configure(roles={"worker": ["first", "big"]})
    result = lane(home)
    assert (result.code, result.reports[0]["worker"]) == (0, "big")


def test_what_a_small_worker_skipped_is_read_once_a_capable_one_is_up(home, server, monkeypatch):
    grade(home, "small")
    use_ranker(monkeypatch, {"budget": 0.95})
    server.script["big"] = stating(CLAIMS)
    result = lane(home)
    assert result.code == 0
    assert len(server.asked("big")) == 1
    assert result.reports[0]["coverage"]["words_skipped"] > 0
    assert lane(home).json["reports"] == []
    grade(home, "capable")
    server.script["big"] = pointing_at(CLAIMS)
    assert lane(home).reports[0]["coverage"]["words_skipped"] == 0
    assert "weather" in server.asked("big")[-1]
    home.run("review")
    assert len(home.run("queue").json["items"]) == 1


def test_with_no_ranker_a_small_worker_lists_the_text_itself(home, server):
    grade(home, "small")
    home.write(
        "Meetings/sync.txt",
        "Omar: Wie steht es mit dem Geld für die neue Lampe?\n"
        "Dana: Ich schicke dir das überarbeitete Budget bis Freitag.\n",
    )
    server.script["big"] = pointing_at({"Budget": "Dana schickt das überarbeitete Budget."})
    assert len(lane(home).reports[0]["findings"]) == 1


def test_a_missing_folder_is_a_failure(home):
    lane(home)
    shutil.rmtree(home.root / "Meetings")
    result = lane(home)
    assert result.code == 1
    assert "Meetings" in result.json["summary"]


def test_an_unreadable_file_is_named_and_costs_only_itself(home):
    home.write("Meetings/scan.pdf", b"%PDF-1.4 and then nothing")
    (report,) = lane(home).reports
    assert len(report["findings"]) == 1
    assert [fact["name"] for fact in report["facts"] if fact["level"] == "WARN"] == ["scan.pdf"]


def test_a_secret_reaches_neither_prompt_nor_vault_nor_state(home, server):
    secret = "ghp_" + "a1B2" * 9
    home.write("Meetings/sync.txt", MEETING.replace("Friday", f"Friday with the token {secret}"))
    lane(home)
    assert home.run("review").reports[0]["status"] == "PASS"
    written = [file for folder in (home.vault, home.state) for file in folder.rglob("*") if file.is_file()]
    assert not [file for file in written if secret.encode() in file.read_bytes()]
    assert secret not in json.dumps(server.prompts)


def test_generated_notes_are_not_sources(home, server):
    home.configure(lanes={"action-items": {"sources": ["Meetings", "vault"]}})
    lane(home)
    home.run("review")
    server.prompts.clear()
    lane(home)
    assert server.prompts == []


def test_a_report_that_a_person_edited_is_left(home):
    lane(home)
    note = home.vault / f"Nightlanes/Reports/{clock.today()} action-items.md"
    note.write_text("Mine now")
    home.run("review")
    assert note.read_text() == "Mine now"
    assert "## Kept" in note.with_stem(f"{note.stem} 2").read_text()


def test_a_lost_report_is_repaired(home):
    report = lane(home).json["reports"]
    shutil.rmtree(home.vault / "Nightlanes")
    assert lane(home).json["reports"] == report


def test_a_one_off_run_shows_reviewed_findings_each_time(home):
    for _ in range(2):
        result = home.cli("lane", "action-items", home.root / "Meetings/sync.txt")
        assert result.code == 0
        assert "- Dana: Send the revised budget\n" in result.out
        assert "Dana, sync.txt, line 2" in result.out


def test_a_lane_runs_as_a_module_and_is_silent_off_a_terminal(home):
    command = [sys.executable, "-m", "lanes.action_items", "--config", home.file]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert list(home.vault.rglob("*action-items.json"))


def test_an_unknown_lane_names_the_nearest(home):
    result = home.cli("lane", "action-item")
    assert result.code == 2
    assert "`action-items`" in result.err
