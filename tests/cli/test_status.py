import subprocess
import sys

import pytest

from tests.support.home import PROJECT
from tests.support.mornings import Mornings, fact, finding


@pytest.fixture
def mornings(home, time_machine):
    return Mornings(home, time_machine)


def test_before_the_first_night_it_says_what_to_do(home):
    assert "No step has run yet" in home.cli("status").out


def test_it_shows_each_step_the_queue_and_the_next_brief(home, mornings):
    mornings.night()
    mornings.ran("review", "held", "2 findings held.\x1b[2J", notes=[("Reviewer", "WARN", "voided")])
    mornings.found(finding(1))
    mornings.brief()
    result = home.cli("status")
    lines = [" ".join(line.split()) for line in result.out.splitlines()]
    assert result.code == 0
    assert lines[0] == "2 problems in the night's steps. Queue: 1 open, 0 waiting for approval."
    assert {"OK garden Done.", "WARN Reviewer voided"} <= set(lines)
    assert "\x1b" not in result.out
    assert "Attention: 2 issues" in fact(home.run("status").json, "brief")["text"]
    assert lines[-1] == "The next brief is due Sun at 08:55."


def test_a_brief_that_did_not_come_is_a_problem(home, mornings):
    mornings.night()
    mornings.brief()
    mornings.next_night()
    mornings.wait(hours=1)
    assert fact(home.run("status").json, "brief")["level"] == "FAIL"


def test_a_damaged_database_is_named(home):
    home.write("state/state.db", "not a database" * 100)
    result = home.cli("status")
    assert result.code == 1
    assert "move it aside" in result.err


@pytest.mark.parametrize("command", ["status", "queue", "--help"])
def test_the_quick_commands_import_nothing_heavy(home, command):
    words = [sys.executable, "-X", "importtime", "-m", "cli.main", "--config", home.file, command]
    done = subprocess.run(words, cwd=PROJECT, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"httpx", "jinja2", "rich", "torch", "lxml", "psutil"}
