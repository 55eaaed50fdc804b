import json
import sys
from dataclasses import replace

import pytest

from core import state
from core.console import conclude
from core.errors import Failed, Held, UsageError
from core.execute import execute
from core.schedule.due import is_running
from core.schedule.steps import Step

STEP = Step("trial", "trial_step:delegate")


def delegate(run, work):
    return work(run)


def raising(error):
    def work(run):
        raise error

    return work


@pytest.fixture
def perform(home, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "trial_step", sys.modules[__name__])

    def perform(work, as_json=False, **changes):
        step = replace(STEP, **changes)
        code = conclude("trial", lambda: execute(home.config, step, work=work), as_json=as_json)
        return code, *capsys.readouterr()

    return perform


def test_success_is_silent_off_a_terminal_but_recorded_and_logged(home, perform):
    assert perform(lambda run: "Did 3 things") == (0, "", "")
    (row,) = home.query("SELECT * FROM runs")
    assert (row["step"], row["status"], row["summary"]) == ("trial", "ok", "Did 3 things.")
    assert row["finished"] >= row["started"]
    assert "Did 3 things" in (home.state / "logs/trial.log").read_text()


@pytest.mark.parametrize(
    ("error", "code", "status"),
    [
        (Held("why"), 75, "held"),
        (Failed("why"), 1, "failed"),
        (OSError("why"), 1, "failed"),
        (KeyError("why"), 1, "failed"),
        (KeyboardInterrupt(), 75, "held"),
    ],
)
def test_exit_code_json_and_record_agree(home, perform, error, code, status):
    got, out, _ = perform(raising(error), as_json=True)
    assert (got, json.loads(out)["status"]) == (code, status)
    assert set(json.loads(out)) == {"step", "status", "summary", "reports"}
    assert home.query("SELECT status FROM runs") == [{"status": status}]


def test_a_crash_leaves_its_trace_in_the_log_with_secrets_masked(home, perform):
    token = "ghp_" + "a1B2" * 9
    _, _, err = perform(raising(KeyError(token)))
    log = (home.state / "logs/trial.log").read_text()
    assert "trial.log" in err
    assert "Traceback" in log
    assert token not in log + err


def test_bad_usage_exits_2_and_is_no_run(home, perform):
    assert perform(raising(UsageError("no such id"))) == (2, "", "no such id\n")
    assert home.query("SELECT * FROM runs") == []


def test_a_failure_outranks_a_later_hold(perform):
    def work(run):
        run.fail("one broke")
        run.hold("one waits")
        return "Went on"

    assert perform(work) == (1, "", "trial: failed. Went on. one broke. one waits.\n")


def test_a_second_run_of_a_step_is_held(home, perform):
    with state.lock(home.state, "trial"):
        assert is_running(home.config, STEP)
        assert perform(raising(AssertionError()))[0] == 75
    assert not is_running(home.config, STEP)


def test_a_run_that_died_is_marked_killed(home, perform):
    home.query("INSERT INTO runs (step, started) VALUES ('trial', 1)")
    perform(lambda run: "")
    assert [row["status"] for row in home.query("SELECT status FROM runs")] == ["killed", "ok"]


@pytest.mark.parametrize(("budget", "said"), [(0, "True"), (600, "False")])
def test_the_step_is_told_its_budget(perform, budget, said):
    assert said in perform(lambda run: str(run.out_of_time()), as_json=True, budget=budget)[1]


def test_only_a_resilient_step_runs_without_state(home, perform):
    home.write("state", "a file in the way")
    assert perform(lambda run: "ran")[0] == 1
    code, out, _ = perform(lambda run: run.state_error, as_json=True, resilient=True)
    assert code == 0
    assert "cannot be used" in out


def test_a_terminal_gets_a_progress_bar_and_the_summary(perform, monkeypatch):
    def work(run):
        for stream in (sys.stdout, sys.stderr):
            monkeypatch.setattr(stream, "isatty", lambda: True)
        with run.progress("Reading", 2) as advance:
            advance(2)
        return "Read"

    monkeypatch.setenv("TERM", "xterm")
    _, out, err = perform(work)
    assert out == "Read.\n"
    assert "Reading" in err
    assert "100%" in err
