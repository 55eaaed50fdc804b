"""The converter and the real embedded engine, on a tiny model."""

import stat
from pathlib import Path
from typing import Literal

import psutil
import pytest
from pydantic import BaseModel

from core.config.models import ModelConfig
from core.models import builtin
from core.models.http import SocketServer
from core.models.openai import CHAT_PATH, read_reply
from core.models.router import connect
from core.models.types import ModelUnavailable, Prompt, Request

if not builtin.is_installed():
    pytest.skip("the builtin extra is not installed", allow_module_level=True)

import gguf
import numpy as np

from core.models.smollm3 import convert
from tests.support import tiny_model

PROMPT = Prompt("Choose a side of the coin.", "Which?")


class Coin(BaseModel):
    side: Literal["heads", "tails"]


@pytest.fixture
def file(tmp_path):
    convert(tiny_model.write(tmp_path / "source"), tmp_path / "Tiny2-1M-Q4_0.gguf")
    return tmp_path / "Tiny2-1M-Q4_0.gguf"


def listening(kind="unix"):
    connections = psutil.Process().net_connections(kind)
    if kind == "unix":
        return {Path(each.laddr) for each in connections if each.laddr.endswith("engine.sock")}
    return {each.laddr for each in connections if each.status == psutil.CONN_LISTEN}


def test_conversion_keeps_the_weights_and_pairs_the_rows_that_rotate(file):
    found = {t.name: gguf.dequantize(t.data, t.tensor_type) for t in gguf.GGUFReader(file).tensors}
    source = tiny_model.WEIGHTS
    assert np.allclose(found["output_norm.weight"], source["model.norm.weight"], rtol=0.01)
    assert np.allclose(found["token_embd.weight"], source["model.embed_tokens.weight"], atol=0.05)
    assert np.allclose(
        found["blk.0.attn_v.weight"], source["model.layers.0.self_attn.v_proj.weight"], atol=0.5
    )
    for name in "qk":
        rows = source[f"model.layers.0.self_attn.{name}_proj.weight"][[0, 16, 1, 17, 32, 48]]
        assert np.allclose(found[f"blk.0.attn_{name}.weight"][[0, 1, 2, 3, 32, 33]], rows, atol=0.5)


def test_the_engine_is_silent_and_private_and_lives_from_first_prompt_to_close(router, file, capfd):
    ports = listening("inet")
    opened = router(m={"builtin": str(file)})
    model = opened.model("m")
    assert listening() == set()
    (answer,) = model.ask([PROMPT], Coin)
    assert isinstance(answer, Coin)
    (socket,) = listening()
    assert stat.S_IMODE(socket.parent.stat().st_mode) == 0o700
    assert listening("inet") == ports
    keyless = SocketServer("it", str(socket), "wrong", 5)
    assert "HTTP 401" in str(keyless.post_all(CHAT_PATH, [{"messages": []}], read_reply, 1, 5)[0])
    opened.close()
    assert listening() == set()
    assert not socket.parent.exists()
    assert capfd.readouterr() == ("", "")


def test_a_shared_opening_is_read_once_and_no_prompt_is_sent_out_of_time(file):
    backend = connect(ModelConfig(builtin=str(file)), 5)
    requests = [Request([{"role": "user", "content": "x" * 300 + end}], max_tokens=1) for end in "12"]
    assert "time budget" in str(backend.chat(requests, 0)[0])
    assert listening() == set()
    first, second = backend.chat(requests, 30)
    backend.close()
    assert first.cached_tokens == 0
    assert second.cached_tokens >= 300


def test_it_is_known_by_its_parameters_and_name(router, file):
    about = router(m={"builtin": str(file)}).model("m").about
    assert about.may_be([f"parameters:{sum(weights.size for weights in tiny_model.WEIGHTS.values())}"])
    assert about.may_be(["name:tiny21m"])
    assert about.context == 2048


@pytest.mark.parametrize("length", [0, 3, 30, 2000])
def test_a_file_without_a_whole_header_is_named(router, file, length):
    file.write_bytes(file.read_bytes()[:length])
    with pytest.raises(ModelUnavailable, match=r"Q4_0\.gguf is not a GGUF file, or is damaged"):
        router(m={"builtin": str(file)}).model("m")


def test_a_file_cut_short_is_an_outage(router, file, capfd):
    file.write_bytes(file.read_bytes()[:-5000])
    (answer,) = router(m={"builtin": str(file)}).model("m").ask([PROMPT], Coin)
    assert isinstance(answer, ModelUnavailable)
    assert f"could not load {file}" in str(answer)
    assert capfd.readouterr() == ("", "")


def test_a_chat_model_in_safetensors_is_told_what_to_write(router, file):
    with pytest.raises(ModelUnavailable, match="Write `builtin: HuggingFaceTB/SmolLM3-3B` or name a GGUF"):
        router(m={"builtin": str(file.parent / "source")}).model("m")
