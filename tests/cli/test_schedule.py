import os
import re
import shlex
import subprocess

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from cli.parser import build_parser
from core.schedule import crontab, steps
from tests.support.crontab import fake_crontab
from tests.support.home import PROJECT, Home, git
from tests.support.mornings import Mornings, fact
from tests.support.probes import stand_in

OWN = b"MAILTO=me\n# caf\xe9\n\n0 3 * * * backup --all\r\n"


@pytest.fixture
def table(home, monkeypatch):
    return fake_crontab(home, monkeypatch)


def commands(text):
    return [line.split(None, 5)[5] for line in text.splitlines() if not line.startswith("#")]


def as_cron_runs(command, **options):
    command = re.split(r"(?<!\\)%", command)[0].replace(r"\%", "%")
    return subprocess.run(["/bin/sh", "-c", command], capture_output=True, **options)


def test_the_example_crontab_is_current_and_each_line_parses(home):
    text = (PROJECT / "crontab.example").read_text()
    assert text == home.cli("schedule", "--example").out, (
        "run: nightlanes schedule --example > crontab.example"
    )
    names = {build_parser().parse_args(shlex.split(command)[1:]).command for command in commands(text)}
    assert names == {step.name for step in steps.BEFORE_LANES + steps.AFTER_LANES} | {"lane", "night"}


def test_it_prints_the_configs_own_steps_and_installs_nothing(home, table):
    own = {"sources": ["vault"], "find": "Risks", "schedule": "0 6 * * 3"}
    home.configure(lanes={"risks": own}, steps={"brief": {"schedule": "0 7 * * *"}})
    text = home.cli("schedule").out
    assert re.search(r"^0 6 \* \* 3 +/.* lane risks$", text, re.MULTILINE)
    assert re.search(r"^0 7 \* \* \* +/.* brief$", text, re.MULTILINE)
    assert "bookmarks" not in text
    assert not table.exists()


def test_a_line_works_in_crons_environment_from_an_awkward_folder(tmp_path):
    home = Home(tmp_path / "Zoë's 100% $HOME")
    (line,) = [each for each in commands(home.cli("schedule").out) if each.endswith(" filter")]
    done = as_cron_runs(line, env={"PATH": "/usr/bin:/bin", "HOME": str(tmp_path)}, cwd="/")
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert home.query("SELECT step, status FROM runs") == [{"step": "filter", "status": "ok"}]


@given(st.text(alphabet="a %\\'\"$`;#*", min_size=1, max_size=8))
@example("a\\%b")
def test_a_word_survives_cron_and_the_shell(word):
    assert as_cron_runs(f"printf '\\%s' {crontab.quote(word)}").stdout.decode() == word


def test_a_line_break_in_a_path_is_refused(tmp_path):
    assert Home(tmp_path / "a\n* * * * * b").cli("schedule").code == 2


def test_a_probes_program_is_put_on_crons_path(home, monkeypatch):
    program = stand_in(home, monkeypatch, "check-pods", "")
    home.configure(probes=[{"kind": "command", "name": "Pods", "run": ["sh", "-c", "check-pods --all"]}])
    assert f"PATH={program.parent}:" in home.cli("schedule").out


@pytest.mark.parametrize("command", ['"git-vault" clean', "git vault clean -- %f"])
def test_a_git_filter_is_put_on_crons_path_and_the_doctor_misses_it(home, table, monkeypatch, command):
    program = home.write("brew/git-vault", "#!/bin/sh\ncat\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}:{os.environ['PATH']}")
    git(home.vault, "init")
    home.cli("schedule", "--install")
    git(home.vault, "config", "filter.vault.clean", command)
    assert f"{program.parent}, off cron's PATH" in home.run("doctor").json["summary"]
    assert f"PATH={program.parent}:" in home.cli("schedule").out


@pytest.mark.parametrize("days", ["L * *", "LW * *", "* * 5L", "* * 1#2", "5/10 * *"])
def test_a_schedule_that_cron_would_misread_is_refused(home, days):
    home.configure(steps={"garden": {"schedule": f"0 6 {days}"}})
    assert home.cli("schedule").code == 2
    home.configure(steps={"garden": {"schedule": "*/20 1-5/2,7 * jan-jun Mon,fri"}})
    assert home.cli("schedule").code == 0


def test_install_and_remove_leave_other_lines_alone(home, table):
    table.write_bytes(OWN)
    home.cli("schedule", "--install")
    table.write_bytes(table.read_bytes() + b"@reboot later\n")
    home.configure(lanes={"action-items": {"sources": ["vault"]}})
    for _ in range(2):
        assert home.cli("schedule", "--install").code == 0
    assert table.read_bytes() == OWN + home.cli("schedule").out.encode() + b"@reboot later\n"
    home.file.unlink()
    assert home.cli("schedule", "--remove").code == 0
    assert table.read_bytes() == OWN + b"@reboot later\n"


def test_a_first_crontab_is_made_and_removing_nothing_makes_none(home, table):
    assert home.cli("schedule", "--remove").code == 0
    assert not table.exists()
    assert "The brief is at 08:55" in home.run("schedule", "--install").json["summary"]
    assert table.read_text() == home.cli("schedule").out


@pytest.mark.parametrize("option", ["--install", "--remove"])
def test_a_block_without_its_end_is_not_guessed_at(home, table, option):
    table.write_text(before := f"{crontab.BEGIN}\n0 3 * * * backup\n")
    result = home.cli("schedule", option)
    assert (result.code, table.read_text()) == (1, before)
    assert "crontab -e" in result.err


def test_a_crontab_that_cannot_be_read_is_not_taken_for_empty(home, monkeypatch):
    script = f'[ "$1" = - ] && exec touch {home.root}/wiped; echo "Permission denied" >&2; exit 1'
    stand_in(home, monkeypatch, "crontab", script)
    assert home.cli("schedule", "--install").code == 1
    assert not (home.root / "wiped").exists()


def test_a_step_is_missed_only_after_installing_and_reinstalling_hides_nothing(home, table, time_machine):
    mornings = Mornings(home, time_machine)
    home.cli("schedule", "--install")
    assert fact(home.run("status").json, "garden")["level"] == "INFO"
    mornings.wait(days=1)
    home.cli("schedule", "--install")
    assert fact(home.run("status").json, "garden")["level"] == "FAIL"
