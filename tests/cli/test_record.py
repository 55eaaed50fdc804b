import subprocess
import sys

import pytest

from tests.support.home import PROJECT
from tests.support.mornings import Mornings, fact


@pytest.fixture
def mornings(home, time_machine):
    return Mornings(home, time_machine)


def job(home):
    return fact(home.run("status").json, "job backup")


def test_the_command_keeps_its_words_streams_and_exit_code(home):
    script = 'cat; echo "$@"; echo oops >&2; exit 7'
    words = ["--config", home.file, "record", "backup", "--", "sh", "-c", script, "sh", "--", "--json"]
    done = subprocess.run(
        [sys.executable, "-m", "cli.main", *words], cwd=PROJECT, input="in ", capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (7, "in -- --json\n", "oops\n")
    assert (job(home)["level"], job(home)["text"]) == ("FAIL", "Failed today: sh ended with code 7.")


@pytest.mark.parametrize(("words", "code"), [(["no-such-program"], 127), (["sh", "-c", "kill $$"], 143)])
def test_a_command_that_cannot_start_or_is_stopped_fails(home, words, code):
    assert home.cli("record", "backup", "--", *words).code == code
    assert job(home)["level"] == "FAIL"


@pytest.mark.parametrize("broken", ["nightlanes.yaml", "state/state.db"])
def test_the_command_runs_whatever_is_wrong_with_nightlanes(home, broken):
    home.write(broken, "{ broken" * 100)
    result = home.cli("record", "backup", "--", "touch", home.root / "ran")
    assert result.code == 0
    assert "not recorded" in result.err
    assert (home.root / "ran").exists()


def test_a_job_with_a_stated_interval_is_missed(home, mornings):
    home.cli("record", "backup", "--every", "24h", "--", "true")
    home.cli("record", "backup", "--", "true")
    mornings.wait(hours=25)
    assert job(home)["level"] == "OK"
    mornings.wait(hours=1)
    assert "did not run" in job(home)["text"]


def test_the_rhythm_of_a_weekday_job_is_learnt(home, mornings):
    for days in (1, 1, 3, 1, 1, 1, 1):
        mornings.wait(days=days)
        home.cli("record", "backup", "--", "true")
    mornings.wait(days=3)
    assert job(home)["level"] == "OK"
    mornings.wait(hours=2)
    assert job(home)["level"] == "FAIL"


def test_a_job_of_unknown_rhythm_is_never_called_well(home, mornings):
    home.cli("record", "backup", "--", "true")
    assert job(home)["level"] == "INFO"
    mornings.wait(days=9)
    assert job(home)["level"] == "UNKNOWN"


def test_a_job_that_died_with_its_wrapper_was_killed(home, mornings):
    home.cli("record", "backup", "--", "true")
    mornings.ran("job backup", "running")
    assert "killed" in job(home)["text"]


def test_a_job_can_be_forgotten(home):
    home.cli("record", "backup", "--", "false")
    assert [home.cli("record", "backup", "--forget").code for _ in range(2)] == [0, 2]
    assert job(home) is None


def test_a_missing_command_is_bad_usage(home):
    assert home.cli("record", "backup").code == 2
