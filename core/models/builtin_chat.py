"""A GGUF chat model on the llama.cpp server that `xllamacpp` embeds in this process."""

import math
import os
import re
import secrets
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from core.config.models import ModelConfig
from core.models.context import default_context
from core.models.gguf_header import read_header
from core.models.http import SocketServer
from core.models.openai import CHAT_PATH, chat_body, read_reply
from core.models.types import About, ModelError, ModelUnavailable, Reply, Request, name_mark

# For a small model. With this much, the builtin pair fits in 4 GB of memory.
CONTEXT = 6144
# Tokens read at a stretch. The engine notices a dropped request only between two stretches.
BATCH = 256
# Holds the openings of prompts that other prompts have pushed out of the slot. llama.cpp would take 8 GB.
PROMPT_CACHE_MIB = 192
ALL_LAYERS = 999


class BuiltinChat:
    def __init__(self, name: str, files: Sequence[Path], config: ModelConfig) -> None:
        self._file = files[0]
        # Only the step's budget limits a slow processor, unless the person set a timeout.
        self._timeout = config.timeout if "timeout" in config.model_fields_set else math.inf
        self._engine: Any = None
        self._folder: TemporaryDirectory[str] | None = None
        self._client: SocketServer | None = None
        try:
            headers = [read_header(file) for file in files]
        except ValueError as error:
            raise ModelUnavailable(f"{error}: replace it, or correct `builtin`") from None
        settings = headers[0].settings
        trained = settings.get(f"{settings.get('general.architecture')}.context_length") or CONTEXT
        parameters = sum(header.parameters for header in headers)
        marks = {f"file:{self._file}", f"parameters:{parameters}"}
        # A name without a digit, such as `model.gguf`, tells no two models apart.
        names = map(name_mark, (name.partition(":")[0], self._file.name))
        marks.update(mark for mark in names if re.search(r"\d", mark))
        self.about = About(
            identity=f"{self._file.name[:48]}@{self._file.stat().st_size}",
            marks=frozenset(marks),
            server="builtin",
            context=min(config.context or default_context(parameters, CONTEXT), trained),
            slots=config.slots or 1,
        )

    def chat(self, requests: Sequence[Request], seconds: float) -> list[Reply | ModelError]:
        end = time.monotonic() + seconds
        if seconds <= 0:
            return [ModelUnavailable("the time budget ran out") for _ in requests]
        try:
            self._client = self._client or self._start()
        except (ImportError, OSError, RuntimeError, ValueError, MemoryError) as error:
            self.close()
            failure = ModelUnavailable(f"the builtin engine could not load {self._file}: {error}")
            return [failure for _ in requests]
        bodies = [chat_body(request) for request in requests]
        return self._client.post_all(CHAT_PATH, bodies, read_reply, self.about.slots, end - time.monotonic())

    def close(self) -> None:
        """Stop the engine and free its memory, which dropping the last reference to it does."""
        self._engine = self._client = None
        if self._folder:
            self._folder.cleanup()

    def _start(self) -> SocketServer:
        # Set before OpenMP loads: spinning threads crawl once another program wants a core.
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        import xllamacpp

        # Any local user could reach a port. Not under $TMPDIR, since a socket's path ends at 104 bytes.
        self._folder = TemporaryDirectory(prefix="nightlanes-", dir="/tmp")
        socket, key = f"{self._folder.name}/engine.sock", secrets.token_hex()
        params = xllamacpp.CommonParams()
        params.hostnames, params.api_keys = [socket], [key]
        params.ui = params.endpoint_slots = params.warmup = params.fit_params = False
        params.verbosity = -1
        params.model.path = str(self._file)
        # A mapped file would stay in memory beside the copy that is repacked for the processor.
        params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
        params.n_gpu_layers = ALL_LAYERS
        params.n_parallel = self.about.slots
        params.n_ctx = self.about.context * self.about.slots
        params.n_batch = params.n_ubatch = BATCH
        params.cache_ram_mib = PROMPT_CACHE_MIB
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _cores()
        self._engine = xllamacpp.Server(params)
        return SocketServer("the builtin engine", socket, key, self._timeout)


def _cores() -> int:
    physical = psutil.cpu_count(logical=False) or 1
    # A container or `taskset` may allow fewer. macOS has no such call.
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else physical
    return min(physical, allowed)
