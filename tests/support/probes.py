"""Runs one probe from its settings, and puts stand-ins for other programs on PATH."""

import os
import time

from facts.probes import run_probes


def facts_of(home, kind, **settings):
    home.configure(probes=[{"kind": kind, "name": "Probe", **settings}])
    return run_probes(home.config)


def probe(home, kind, **settings):
    (fact,) = facts_of(home, kind, **settings)
    return fact


def aged(path, hours):
    moment = time.time() - hours * 3600
    os.utime(path, (moment, moment))
    return path


def stand_in(home, monkeypatch, name, script):
    program = home.write(f"bin/{name}", f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    return program
