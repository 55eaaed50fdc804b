"""The probe runner, and the probes of this machine and its programs."""

import os
import plistlib
import re
import sys
import threading
from types import SimpleNamespace

import psutil
import pytest
import yaml

from core.config.probes import KINDS
from core.errors import UsageError
from facts import probes
from facts.probes import gpu, machine, run_probes
from tests.support.home import PROJECT
from tests.support.mornings import command_probe
from tests.support.probes import facts_of, probe, stand_in


def test_every_kind_in_the_config_has_a_probe():
    assert list(probes.PROBES.keys() ^ KINDS) == []


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"kind": "dsik"}, "Did you mean `disk`"),
        ({"name": "x"}, "give its `kind`"),
        ({"kind": "disk", "warm": 80}, "Did you mean `warn`"),
        ({"kind": "disk", "timeout": "5m"}, "18"),
        ({"kind": "http", "name": "x", "url": "localhost:80"}, "write the address like"),
        ({"kind": "log", "name": "x", "path": "a", "patterns": [{"match": "("}]}, "not a regular expression"),
        ({"kind": "command", "name": "x", "run": "echo a | grep b"}, "no shell"),
    ],
)
def test_bad_settings_are_refused_on_load(home, settings, words):
    home.configure(probes=[settings])
    with pytest.raises(UsageError, match=words):
        _ = home.config


def test_probes_run_at_the_same_time(home):
    def waits_for(own, other):
        script = f"touch {own}; until [ -e {other} ]; do sleep 0.02; done; echo met"
        return {"kind": "command", "name": own, "run": ["sh", "-c", script]}

    home.configure(probes=[waits_for("a", "b"), waits_for("b", "a")])
    assert [fact.text for fact in run_probes(home.config)] == ["met", "met"]


def test_a_probe_that_hangs_or_breaks_costs_only_itself(home, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(probes, "TIME_TO_STOP", 0)
    monkeypatch.setattr(machine, "memory", lambda *_: release.wait())
    monkeypatch.setattr(machine, "load", lambda *_: 1 / 0)
    home.configure(probes=[{"kind": "memory", "timeout": 0.1}, {"kind": "load"}, command_probe("A", 0, "ok")])
    hung, broken, sound = run_probes(home.config)
    release.set()
    assert (hung.level, broken.level, sound.level) == ("UNKNOWN", "UNKNOWN", "OK")
    assert "no answer within" in hung.text


def test_namesakes_are_told_apart_and_a_lane_gets_only_those_it_names(home):
    home.configure(probes=[command_probe(name, 0, "ok") for name in "AAB"])
    assert [fact.name for fact in run_probes(home.config)] == ["A", "A (2)", "B"]
    assert [fact.name for fact in run_probes(home.config, ["B"])] == ["B"]


def test_a_probe_can_be_tried_without_a_brief(home):
    home.configure(probes=[command_probe("RAID", 2, "degraded"), command_probe("UPS", 0, "online")])
    assert home.cli("probes", "RAID").out.split() == ["FAIL", "RAID", "degraded"]
    assert home.run("probes").json["summary"] == "2 facts, 1 problem."
    assert "Did you mean `UPS`" in home.cli("probes", "UPS2").err


def test_a_lane_adds_its_probes_to_its_fact_sheet(home):
    home.write("Meetings/sync.txt", "Dana: I'll send the budget to Omar by Friday.\n")
    lanes = {"action-items": {"sources": ["Meetings"], "probes": ["RAID"]}}
    home.configure(lanes=lanes, probes=[command_probe("RAID", 2, "degraded")])
    (report,) = home.run("lane", "action-items").reports
    assert {"name": "RAID", "level": "FAIL", "text": "degraded"} in report["facts"]


@pytest.mark.parametrize(
    ("code", "level"), [(0, "OK"), (1, "WARN"), (2, "FAIL"), (3, "UNKNOWN"), (127, "UNKNOWN")]
)
def test_a_command_follows_the_nagios_convention(home, code, level):
    fact = probe(home, **command_probe("RAID", code, "md0 [UU] | disks=2\nmore"), note="in the cellar")
    assert (fact.level, fact.text) == (level, "md0 [UU] (in the cellar)")


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ("true", "printed nothing"),
        ("no-such-plugin", "could not be started"),
        ("sleep 60", "did not finish"),
        ("yes", "over 4 MB"),
        ("sh -c 'kill -9 $$'", "code -9"),
    ],
)
def test_a_command_that_gives_no_verdict_is_unknown(home, run, words):
    fact = probe(home, "command", run=run, timeout=0.3 if "sleep" in run else 10)
    assert fact.level == "UNKNOWN"
    assert words in fact.text


def test_a_command_is_found_beside_the_config_and_its_secrets_are_masked(home):
    home.write("checks/db", "#!/bin/sh\necho 'postgres://me:hunter2Xq9z@db is up'\n").chmod(0o755)
    fact = probe(home, "command", run="checks/db")
    assert fact.level == "OK"
    assert "hunter2" not in fact.text


@pytest.mark.parametrize(("percent", "level"), [(50, "OK"), (90, "WARN"), (99, "FAIL")])
def test_disk_and_memory_are_held_to_their_limits(home, monkeypatch, percent, level):
    usage = SimpleNamespace(percent=percent, free=5e9, available=5e9, total=5e11)
    monkeypatch.setattr(psutil, "disk_usage", lambda _: usage)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: usage)
    disk = probe(home, "disk", warn="90%")
    assert disk.level == probe(home, "memory", warn=90).level == level
    assert disk.text.startswith(f"{percent}% used, 5.0 GB free of 500 GB")


def test_a_new_vault_is_not_taken_for_an_absent_mount(home):
    (home.root / "new").mkdir()
    home.configure(vault="new")
    assert "free of" in probe(home, "disk").text


def test_a_disk_without_inodes_is_full(home, monkeypatch):
    monkeypatch.setattr(psutil, "disk_usage", lambda _: SimpleNamespace(percent=1, free=9e9, total=9e9))
    monkeypatch.setattr(os, "statvfs", lambda _: SimpleNamespace(f_files=100, f_ffree=1))
    assert probe(home, "disk").level == "FAIL"


def test_an_absent_mount_is_not_its_parents_free_space(home, monkeypatch):
    def level(path, **settings):
        return probe(home, "disk", path=path, warn=100, fail=100, **settings).level

    (home.root / "nas").mkdir()
    assert level("gone") == level("nas") == "UNKNOWN"
    assert level("nas", mount=False) == level("/") == "OK"
    home.write("nas/backups/stray.tar", "written while it was unmounted")
    assert (level("nas"), level("nas", mount=True)) == ("OK", "UNKNOWN")
    monkeypatch.setattr(machine, "FSTAB", home.write("fstab", f"nas:/ {home.root}/nas nfs defaults 0 0\n"))
    assert level("nas/backups") == "UNKNOWN"


@pytest.mark.parametrize(("average", "level"), [(4, "OK"), (8, "WARN"), (32, "FAIL")])
def test_load_is_counted_for_each_core(home, monkeypatch, average, level):
    monkeypatch.setattr(os, "getloadavg", lambda: (99, 99, average))
    monkeypatch.setattr(os, "cpu_count", lambda: 4)
    assert probe(home, "load").level == level


def test_each_nvidia_card_is_a_fact(home, monkeypatch):
    cards = "NVIDIA GeForce RTX 3090, 91, 100, 23000, 24576\nNVIDIA GB10, 40, 0, [N/A], [N/A]"
    stand_in(home, monkeypatch, "nvidia-smi", f"echo '{cards}'")
    hot, cool = facts_of(home, "gpu")
    assert hot.text == "NVIDIA GeForce RTX 3090: 91 °C, 100% busy, 24 GB of 26 GB in use"
    assert (hot.level, cool.level) == ("WARN", "OK")


@pytest.mark.parametrize("script", ["echo 'Driver/library version mismatch'; exit 18", "echo No devices", ""])
def test_a_gpu_that_cannot_be_read_is_unknown(home, monkeypatch, script):
    stand_in(home, monkeypatch, "nvidia-smi", script)
    assert probe(home, "gpu").level == "UNKNOWN"


def test_amd_and_apple_gpus_are_read(home, monkeypatch):
    monkeypatch.setattr(gpu.shutil, "which", lambda _: None)
    monkeypatch.setattr(gpu, "CARDS", home.root / "drm")
    monkeypatch.setattr(sys, "platform", "linux")
    assert probe(home, "gpu").level == "UNKNOWN"
    home.write("drm/card0/device/mem_info_vram_total", "16000000000\n")
    home.write("drm/card0/device/hwmon/hwmon2/temp1_input", "96000\n")
    assert probe(home, "gpu").level == "FAIL"
    listing = [{"model": "Apple M2", "PerformanceStatistics": {"Device Utilization %": 7}}]
    monkeypatch.setattr(gpu, "output_of", lambda *_: plistlib.dumps(listing).decode())
    monkeypatch.setattr(sys, "platform", "darwin")
    assert probe(home, "gpu").text == "Apple M2: 7% busy"


UNITS = """cron.service loaded active running Regular background program processing daemon
● backup.service loaded failed failed Nightly backup
gone.service not-found inactive dead gone.service
dev-sda.device loaded active plugged Disk"""


@pytest.mark.parametrize(
    ("settings", "level", "text"),
    [
        ({}, "FAIL", "1 of 2 failed: backup.service"),
        ({"ignore": "backup"}, "OK", "1 service, none failed"),
        ({"match": ["cron", "gone"]}, "UNKNOWN", "no loaded service matches gone"),
    ],
)
def test_failed_systemd_units_are_named(home, monkeypatch, settings, level, text):
    monkeypatch.setattr(sys, "platform", "linux")
    stand_in(home, monkeypatch, "systemctl", f"echo '{UNITS}'")
    fact = probe(home, "services", **settings)
    assert (fact.level, fact.text) == (level, text)


@pytest.mark.parametrize("script", ["echo 'Failed to connect to bus' >&2; exit 1", "exit 0"])
def test_a_service_manager_that_tells_nothing_is_unknown(home, monkeypatch, script):
    for name in ("systemctl", "launchctl"):
        stand_in(home, monkeypatch, name, script)
    assert probe(home, "services").level == "UNKNOWN"


def test_failed_launchd_jobs_are_named(home, monkeypatch):
    jobs = "PID\tStatus\tLabel\n-\t78\tme.backup\n412\t1\tme.ollama\n-\t-9\tcom.apple.mdworker"
    stand_in(home, monkeypatch, "launchctl", f"echo '{jobs}'")
    monkeypatch.setattr(sys, "platform", "darwin")
    assert probe(home, "services").text == "1 of 2 failed: me.backup"


def test_agents_of_the_login_session_are_seen_from_cron(home, monkeypatch):
    rows = "\t\t0\t78 \tme.backup\n\t\t412\t- \tme.ollama\n\t\t0\t(pe) \tme.idle"
    session = f"gui/501 = {{\n\tservices = {{\n{rows}\n\t}}\n\tendpoints = {{\n\t\t0 1 me.port\n\t}}\n}}"
    stand_in(home, monkeypatch, "launchctl", f"[ $1 = list ] && echo PID || echo '{session}'")
    monkeypatch.setattr(sys, "platform", "darwin")
    assert probe(home, "services").text == "1 of 3 failed: me.backup"


def recipe(name):
    blocks = re.findall(r"(?s)```yaml\n(.*?)```", (PROJECT / "docs/probes.md").read_text())
    return next(
        each for block in blocks for each in yaml.safe_load(block)["probes"] if each.get("name") == name
    )


@pytest.mark.parametrize(
    ("name", "script", "level"),
    [
        ("Containers", "echo 'web Up 2 hours (healthy)\nonce Exited (0) 1 day ago'", "OK"),
        ("Containers", "echo 'web Up 2 hours\njob Exited (137) 2 hours ago'", "FAIL"),
        ("Containers", "echo 'db Up 2 hours (unhealthy)'", "FAIL"),
        ("Pods", "echo 'web Running True\njob Succeeded False'", "OK"),
        ("Pods", "echo 'web Running True\ncrash Running False'", "FAIL"),
        *[(name, script, "UNKNOWN") for name in ("Containers", "Pods") for script in ("exit 1", "exit 0")],
    ],
)
def test_the_documented_recipes_give_no_false_all_clear(home, monkeypatch, name, script, level):
    for program in ("docker", "kubectl"):
        stand_in(home, monkeypatch, program, script)
    assert probe(home, **recipe(name)).level == level
