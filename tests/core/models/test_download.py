"""What a `builtin` name fetches, from a hub that is a dictionary."""

from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from cli.init.download import download_builtins
from core.config.models import BUILTIN_JUDGE, BUILTIN_WORKER
from core.errors import Failed
from core.models import builtin
from core.models.download import bytes_to_fetch, download

if not builtin.is_installed():
    pytest.skip("the builtin extra is not installed", allow_module_level=True)

import huggingface_hub
from huggingface_hub import constants
from huggingface_hub.errors import HfHubHTTPError

from core.models import smollm3
from core.models.gguf_header import read_header
from tests.support import tiny_model

READY = "ggml-org/SmolLM3-3B-GGUF"
JUDGE = {"config.json": b"{}", "tokenizer_config.json": b"{}", "model.safetensors": b"", "model.bin": b""}


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    hub = SimpleNamespace(repositories={BUILTIN_WORKER: tiny_model.FILES}, fetched=[])

    def files_of(repository):
        if repository not in hub.repositories:
            refusal = httpx.Response(403, request=httpx.Request("GET", "http://127.0.0.1"))
            raise HfHubHTTPError("refused", response=refusal)
        return hub.repositories[repository]

    def fetch(repository, file, local_dir=None):
        cache = tmp_path / "hf/hub" / f"models--{repository.replace('/', '--')}"
        path = Path(local_dir or cache / "snapshots/abc", file)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(files_of(repository)[file])
        if not local_dir:
            (cache / "refs").mkdir(exist_ok=True)
            (cache / "refs/main").write_text("abc")
        hub.fetched.append(file)
        return str(path)

    monkeypatch.setattr(constants, "HF_HOME", str(tmp_path / "hf"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hf/hub"))
    monkeypatch.setattr(huggingface_hub, "list_repo_files", lambda repository: list(files_of(repository)))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
    monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda repository, file: files_of(repository)[file])
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda data: SimpleNamespace(size=len(data)))
    return hub


def test_the_worker_is_the_ready_file_and_is_fetched_once(hub):
    hub.repositories[READY] = {"SmolLM3-Q8_0.gguf": b"12345678", "SmolLM3-Q4_K_M.gguf": b"1234"}
    assert bytes_to_fetch(BUILTIN_WORKER) == 4
    download(BUILTIN_WORKER)
    download(BUILTIN_WORKER)
    assert [file.name for file in builtin.gguf_of(BUILTIN_WORKER)] == hub.fetched == ["SmolLM3-Q4_K_M.gguf"]


def test_a_refused_worker_is_converted_and_only_its_own_downloads_are_removed(hub, tmp_path):
    own = Path(huggingface_hub.hf_hub_download(BUILTIN_WORKER, "model-00001-of-00002.safetensors"))
    said = []
    download(BUILTIN_WORKER, said.append)
    (file,) = builtin.gguf_of(BUILTIN_WORKER)
    assert read_header(file).settings["general.architecture"] == "smollm3"
    assert list(tmp_path.glob("hf/**/*.safetensors")) == [own]
    assert hub.fetched.count(own.name) == 1
    assert "converted" in said[0]


def test_an_interrupted_conversion_leaves_no_model_and_the_next_succeeds(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(smollm3, "_paired", interrupt)
        download(BUILTIN_WORKER)
    assert list(tmp_path.glob("hf/**/*.gguf")) == []
    download(BUILTIN_WORKER)
    assert builtin.is_on_disk(BUILTIN_WORKER)


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("o/r", ["m-Q4_K_M.gguf"]),
        ("o/r:q8_0", ["m-Q8_0.gguf"]),
        ("o/r/m-Q8_0.gguf", ["m-Q8_0.gguf"]),
        ("o/r:F16", ["big/m-F16-00001-of-00002.gguf", "big/m-F16-00002-of-00002.gguf"]),
    ],
)
def test_a_hub_name_means_one_model(hub, name, files):
    listed = ["a-mmproj-Q4_K_M.gguf", "m-BF16.gguf", "m-Q4_0.gguf", "m-Q4_K_M.gguf", "m-Q8_0.gguf"]
    hub.repositories["o/r"] = dict.fromkeys([*listed, *files], b"")
    download(name)
    assert hub.fetched == files
    assert [file.name for file in builtin.gguf_of(name)] == [Path(file).name for file in files]
    builtin.gguf_of(name)[-1].unlink()
    assert not builtin.is_on_disk(name)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("o/r", "its GGUF files: m-Q2_K.gguf, m-Q3_K.gguf"),
        ("o/r/absent.gguf", "names no one model"),
        ("o/chat", "runs chat models from GGUF files"),
        ("o/absent", "could not be downloaded"),
        ("not a name", "could not be downloaded"),
        ("/absent/m.gguf", "Correct `builtin`"),
    ],
)
def test_a_name_that_cannot_run_fetches_no_weights(hub, name, said):
    hub.repositories |= {"o/r": {"m-Q2_K.gguf": b"", "m-Q3_K.gguf": b""}, "o/chat": tiny_model.FILES}
    with pytest.raises(Failed, match=said):
        download(name)
    assert set(hub.fetched) <= {"config.json"}


@pytest.mark.parametrize(("grade", "names"), [(None, [BUILTIN_JUDGE]), ("capable", [])])
def test_a_worker_that_may_be_small_needs_the_judge(home, hub, grade, names):
    hub.repositories[BUILTIN_JUDGE] = JUDGE
    home.configure(models={"m": {"url": "http://127.0.0.1:1", "grade": grade}})
    assert download_builtins(home.config, SimpleNamespace(say=lambda *_, **__: None)) == names
    assert builtin.is_on_disk(BUILTIN_JUDGE) == bool(names)
    assert "model.bin" not in hub.fetched
