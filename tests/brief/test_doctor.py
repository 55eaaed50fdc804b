import json

import pytest

from brief.doctor import schedule
from core.models.grades import save_grade
from tests.support.crontab import fake_crontab
from tests.support.home import git
from tests.support.mailbox import free_port
from tests.support.mornings import fact


@pytest.fixture(autouse=True)
def table(home, server, mailbox, mornings, monkeypatch):
    """A sound set-up. Returns its crontab."""
    home.write("Meetings/sync.txt", "Dana: Hello.\n")
    git(home.vault, "init")
    home.configure(
        models={name: server.model(name, "yes") for name in ("big", "small")},
        roles={"worker": ["big"], "narrator": []},
        lanes={"action-items": {"sources": ["Meetings"]}},
    )
    monkeypatch.setattr(schedule, "_cron_is_running", lambda: True)
    table = fake_crontab(home, monkeypatch)
    home.cli("schedule", "--install")
    return table


def problems(home):
    checks = home.run("doctor").json["checks"]
    return {each["name"]: f"{each['level']} {each['text']}" for each in checks if each["level"] != "OK"}


def test_a_sound_set_up_has_no_problems_and_nothing_is_sent(home, server, mailbox):
    assert problems(home) == {}
    result = home.cli("doctor")
    assert (result.code, result.out, result.err) == (0, "", "")
    assert server.prompts == mailbox.messages == []


def test_every_problem_is_told_at_once_with_its_fix(home, mailbox):
    down = {"url": f"http://127.0.0.1:{free_port()}", "name": "big"}
    lanes = {"action-items": {"sources": ["Meetings", "old/Meetings"]}}
    home.configure(models={"big": down}, lanes=lanes, mail=mailbox.settings(port=free_port()))
    found = problems(home)
    assert "Correct the path" in found[f"source {home.root}/old/Meetings"]
    assert "roles.worker" in found["worker"]
    assert "mail.port" in found["mail"]
    result = home.cli("doctor")
    assert result.code == 1
    assert "roles.worker" in result.err


def test_one_usable_model_is_a_warning(home):
    with home.open_run() as run:
        save_grade(run.db, "small", reviews=False)
    assert problems(home)["reviewer"].startswith("WARN Only one usable model")


def test_two_names_for_one_model_are_one_model(home):
    home.configure(models=dict.fromkeys(["big", "other"], home.settings["models"]["big"]))
    assert "other cannot be told from it" in problems(home)["reviewer"]


def test_what_a_person_may_have_chosen_warns_but_does_not_spoil_the_morning(home, mornings):
    home.configure(models={"big": home.settings["models"]["big"]}, review={"allow_self": True})
    git(home.vault, "remote", "add", "origin", str(home.root / "remote"))
    home.write("vault/.obsidian/community-plugins.json", '["obsidian-git"]')
    home.write("vault/.obsidian/plugins/obsidian-git/data.json", json.dumps({"autoSaveInterval": 10}))
    mornings.night()
    assert {name: text[:4] for name, text in problems(home).items()} == {
        "reviewer": "WARN",
        "obsidian-git": "WARN",
    }
    report = mornings.brief()
    assert (report["status"], fact(report, "obsidian-git")["level"]) == ("ALL_CLEAR", "INFO")


def test_a_folder_that_only_cron_was_refused_is_named_until_cron_reads_it(home, mornings):
    mornings.ran("lane action-items", "failed", f"{home.root}/Meetings: macOS denies access.")
    mornings.ran("lane action-items")
    home.query("UPDATE runs SET on_terminal = 1 WHERE status = 'ok'")
    assert "Full Disk Access" in problems(home)["source Meetings"]
    mornings.ran("lane action-items")
    assert problems(home) == {}


def test_a_crontab_that_has_fallen_behind_is_named(home, table, monkeypatch):
    lanes = home.settings["lanes"]
    home.configure(lanes=lanes | {"report-qa": {}})
    assert "lane report-qa" in problems(home)["schedule"]
    home.cli("schedule", "--install")
    home.configure(lanes=lanes)
    assert "still starts report-qa" in problems(home)["schedule"]
    home.cli("schedule", "--install")
    monkeypatch.setattr(schedule, "_cron_is_running", lambda: False)
    assert "No cron daemon" in problems(home)["schedule"]
    table.write_text(table.read_text().replace(" --config ", " /moved/nightlanes --config "))
    assert problems(home)["schedule"].startswith("FAIL The crontab starts /moved/nightlanes")
    table.unlink()
    assert "schedule --install" in problems(home)["schedule"]


def test_a_damaged_state_and_a_missing_vault_do_not_hide_the_rest(home):
    home.write("state/state.db", "not a database" * 100)
    home.configure(vault="gone")
    found = problems(home)
    assert found["state"].startswith("FAIL") and found["vault"].startswith("FAIL")
    assert not (home.root / "gone").exists()


def test_the_nightly_run_tells_the_brief_only_what_no_step_has(home, mornings):
    home.configure(lanes={"action-items": {"sources": ["gone"]}}, roles={"reviewer": [], "narrator": []})
    mornings.night()
    home.cli("lane", "action-items")
    assert home.cli("doctor", "--for-brief").code == 0
    report = mornings.brief()
    assert fact(report, "lane action-items")["level"] == "FAIL"
    assert fact(report, "source gone") is None
    assert fact(report, "reviewer")["level"] == "WARN"
