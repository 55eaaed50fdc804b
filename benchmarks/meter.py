"""A loopback proxy before the model server, so that everyone's tokens and waiting are counted alike."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import httpx

from benchmarks.settings import Broken, Row, Settings

# nightlanes asks Ollama for this context. With another default, the peers would get less and we a reload.
CONTEXT = 8192
# Takes a method, a path and a body.
Answer = Callable[[str, str, bytes], httpx.Response]


class _Server(ThreadingHTTPServer):
    # The default of 5 drops connections from a client with many slots.
    request_queue_size = 64


class Call(NamedTuple):
    start: float
    end: float
    prompt_tokens: int
    output_tokens: int
    cut_off: bool


class Meter:
    def __init__(self, answer: Answer) -> None:
        self.url = ""
        self.calls: list[Call] = []
        self._answer = answer

    def pass_on(self, method: str, path: str, body: bytes) -> httpx.Response:
        start = time.monotonic()
        response = self._answer(method, path, body)
        if path.endswith(("/chat", "/completions")):
            reply = response.json() if response.is_success else {}
            usage = reply.get("usage", {})
            prompt = usage.get("prompt_tokens", reply.get("prompt_eval_count", 0))
            output = usage.get("completion_tokens", reply.get("eval_count", 0))
            ending = reply["choices"][0]["finish_reason"] if "choices" in reply else reply.get("done_reason")
            self.calls.append(Call(start, time.monotonic(), prompt, output, ending == "length"))
        return response

    def figures(self) -> Row:
        return {
            "requests": len(self.calls),
            "cut_off": sum(call.cut_off for call in self.calls),
            "prompt_tokens": sum(call.prompt_tokens for call in self.calls),
            "output_tokens": sum(call.output_tokens for call in self.calls),
            "server_seconds": covered((call.start, call.end) for call in self.calls),
        }


def covered(spans: Iterable[tuple[float, float]]) -> float:
    """Return the time in which at least one request was open."""
    total = reached = 0.0
    for start, end in sorted(spans):
        total += max(end - max(start, reached), 0)
        reached = max(reached, end)
    return total


@contextmanager
def serving(answer: Answer) -> Iterator[Meter]:
    meter = Meter(answer)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            response = meter.pass_on(self.command, self.path, body)
            self.send_response_only(response.status_code)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(response.content)))
            self.end_headers()
            self.wfile.write(response.content)

        do_POST = do_GET

    with _Server(("127.0.0.1", 0), Handler) as server:
        meter.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield meter
        finally:
            server.shutdown()


@contextmanager
def metered(settings: Settings) -> Iterator[Meter]:
    """Give one contestant its turn at the server: the model loaded, and nobody's prompt in the cache."""
    if not (settings.url and settings.model):
        raise Broken("Give the model server with --url, and its model with --model.")
    headers = {"Content-Type": "application/json"}
    with httpx.Client(base_url=settings.url, headers=headers, timeout=None, trust_env=False) as client:
        try:
            _level(client, settings.model)
        except httpx.HTTPError as error:
            raise Broken(f"{settings.url} does not answer for `{settings.model}`: {error}") from None
        outages = []

        def forward(method: str, path: str, body: bytes) -> httpx.Response:
            try:
                return client.request(method, path, content=body)
            except httpx.HTTPError as error:
                outages.append(error)
                return httpx.Response(502, json={})

        with serving(forward) as meter:
            yield meter
    # A peer may carry on without its answers, and would look fast.
    if outages:
        raise Broken(f"{settings.url} stopped answering: {outages[0]}")


def _level(client: httpx.Client, model: str) -> None:
    def look_up(path: str) -> Row:
        response = client.get(path)
        return dict(response.json()) if response.is_success else {}

    if look_up("/api/ps"):
        client.post("/api/generate", json={"model": model, "keep_alive": 0})
    messages = [{"role": "system", "content": "Count."}, {"role": "user", "content": "1 2"}]
    for slot in range(look_up("/props").get("total_slots", 1)):
        body = {"model": model, "messages": messages, "max_tokens": 1, "id_slot": slot}
        client.post("/v1/chat/completions", json=body).raise_for_status()
    contexts = {each["name"]: each["context_length"] for each in look_up("/api/ps").get("models", [])}
    if contexts.get(model, contexts.get(f"{model}:latest", CONTEXT)) != CONTEXT:
        raise Broken(f"Start Ollama with OLLAMA_CONTEXT_LENGTH={CONTEXT}, so that all get the same context.")
