import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.home import Home
from tests.support.server import ScriptedServer

settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

MODEL_CACHE = os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface"))


@pytest.fixture(autouse=True)
def temporary_home(tmp_path_factory, monkeypatch, request):
    folder = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("HOME", str(folder))
    for name in list(os.environ):
        if name.startswith(("XDG_", "GIT_", "NIGHTLANES_CONFIG")):
            monkeypatch.delenv(name)
    real = request.node.get_closest_marker("real")
    monkeypatch.setenv("HF_HOME", MODEL_CACHE if real else str(folder / "no-models"))
    # The hub's client reads the variable once, and its pytest plug-in has it do so before any test.
    if not real and (hub := sys.modules.get("huggingface_hub.constants")):
        monkeypatch.setattr(hub, "HF_HOME", str(folder / "no-models"))
        monkeypatch.setattr(hub, "HF_HUB_CACHE", str(folder / "no-models/hub"))
    # No test may reach the person's own crontab; those that need one put their own first on PATH.
    guard = tmp_path_factory.mktemp("bin") / "crontab"
    guard.write_text("#!/bin/sh\necho 'no crontab for this user' >&2\nexit 1\n")
    guard.chmod(0o755)
    monkeypatch.setenv("PATH", f"{guard.parent}{os.pathsep}{os.environ['PATH']}")
    return folder


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


@pytest.fixture
def server():
    server = ScriptedServer()
    yield server
    server.stop()
