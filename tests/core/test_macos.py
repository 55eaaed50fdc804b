"""A Mac's needs, against stand-ins."""

import ctypes
import errno
import os
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from core import macos
from core.execute import execute
from core.schedule.steps import Step
from facts.folders import explain
from tests.support.crontab import fake_crontab
from tests.support.mornings import Mornings


@pytest.fixture(autouse=True)
def mac(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")


def test_a_command_may_fetch_cloud_files(home, monkeypatch):
    policies = []
    libc = SimpleNamespace(setiopolicy_np=lambda *policy: policies.append(policy))
    monkeypatch.setattr(ctypes, "CDLL", lambda name: libc)
    home.run("queue")
    assert policies == [(3, 0, 2)]
    assert "Keep Downloaded" in explain(OSError(errno.EDEADLK, "Resource deadlock avoided"))


def what_caffeinate_was_told(run):
    told = run.config.file.with_name("caffeinate.told")
    while not told.exists() and run.seconds_left() > 0:
        time.sleep(0.01)
    return told.read_text().strip()


def test_a_step_holds_the_mac_awake_and_then_lets_go(home, monkeypatch):
    program = home.write(
        "caffeinate", '#!/bin/sh\necho $$ "$@" > "$0.1"; mv "$0.1" "$0.told"; exec sleep 60\n'
    )
    program.chmod(0o755)
    monkeypatch.setattr(macos, "CAFFEINATE", str(program))
    outcome = execute(home.config, Step("garden", f"{__name__}:what_caffeinate_was_told", budget=10))
    pid, *options = outcome.summary.rstrip(".").split()
    assert options == ["-i", "-s", "-w", str(os.getpid())]
    assert not psutil.pid_exists(int(pid))


@pytest.mark.parametrize(
    ("steps", "start", "minutes"),
    [
        ({}, "30 4", 267),
        ({"bench": {"schedule": "0 23 * * *"}, "garden": {"schedule": "0 14 * * *"}}, "0 23", 597),
    ],
)
def test_the_crontab_holds_it_awake_between_the_steps(home, steps, start, minutes):
    home.configure(steps=steps)
    lines = [" ".join(line.split()) for line in home.cli("schedule").out.splitlines()]
    assert f"{start} * * * /usr/bin/caffeinate -s -t {minutes * 60}" in lines
    assert "caffeinate" not in home.cli("schedule", "--example").out


def test_the_doctor_suspects_a_cron_that_is_switched_off(home, monkeypatch, time_machine):
    fake_crontab(home, monkeypatch)
    mornings = Mornings(home, time_machine)
    home.cli("schedule", "--install")
    assert "schedule" not in home.run("doctor").json["summary"]
    mornings.wait(days=1)
    assert "Login Items" in home.run("doctor").json["summary"]
