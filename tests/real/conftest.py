"""Real servers, started on free ports with the builtin worker's weights."""

import contextlib
import os
import shutil
import socket
import subprocess
import time

import httpx
import pytest

from core.config.models import BUILTIN_JUDGE, BUILTIN_WORKER
from core.models import builtin
from core.models.download import download

NAME = "smol"
# Threads that spin while they wait crawl on a small machine, and llama.cpp's spin by default.
NO_SPINNING = {"OMP_WAIT_POLICY": "PASSIVE", "KMP_BLOCKTIME": "0", "OPENBLAS_NUM_THREADS": "1"}


def program(name):
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def serving(command, ready_url, log, env=os.environ):
    env = env | NO_SPINNING
    with log.open("w") as output, subprocess.Popen(command, env=env, stdout=output, stderr=output) as process:
        try:
            for _ in range(600):
                with contextlib.suppress(httpx.TransportError):
                    if process.poll() is not None or httpx.get(ready_url, trust_env=False).is_success:
                        break
                time.sleep(0.2)
            assert process.poll() is None, log.read_text()
            yield
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def judge_folder():
    download(BUILTIN_JUDGE)
    return builtin.folder_of(BUILTIN_JUDGE)


@pytest.fixture(scope="session")
def weights():
    """The builtin worker's GGUF file."""
    download(BUILTIN_WORKER)
    return builtin.gguf_of(BUILTIN_WORKER)[0].resolve()


@pytest.fixture(scope="session")
def builtin_worker(weights):
    return {"builtin": BUILTIN_WORKER}


@pytest.fixture(scope="session")
def ollama(weights, tmp_path_factory):
    binary, folder, port = program("ollama"), tmp_path_factory.mktemp("ollama"), free_port()
    url = f"http://127.0.0.1:{port}"
    own = {"HOME": str(folder), "OLLAMA_MODELS": str(folder / "models"), "OLLAMA_HOST": url}
    env = os.environ | own | {"OLLAMA_NO_CLOUD": "1"}
    (folder / "Modelfile").write_text(f"FROM {weights}\n")
    with serving([binary, "serve"], url, folder / "log", env):
        subprocess.run([binary, "create", NAME], cwd=folder, env=env, check=True)
        yield {"url": url, "name": NAME}
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def llama_server(weights, tmp_path_factory):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [program("llama-server"), "--model", weights, "--port", str(port), "--ctx-size", "4096"]
    with serving(command, f"{url}/health", tmp_path_factory.mktemp("llama") / "log"):
        yield {"url": url}
