"""The one HTTP client that carries prompts: loopback only, with a total deadline."""

import asyncio
import json
import socket
import ssl
import time
from collections.abc import Callable, Sequence
from typing import Any

import httpx

from core.config.models import ModelConfig
from core.loopback import require_loopback
from core.models.types import BadReply, ModelError, ModelUnavailable, NoServer, Reply, TimedOut
from core.text.phrases import shorten

MAX_REPLY_BYTES = 8 * 1024 * 1024
LOOKUP_SECONDS = 10
LOADING_SECONDS = 120


class _ServerFault(BadReply):
    """HTTP 500."""


class _EmptyAnswer(BadReply):
    """HTTP 200, and nothing more."""


class Server:
    def __init__(self, config: ModelConfig, seconds: float) -> None:
        self.url = require_loopback(config.url or "")
        self._timeout = config.timeout
        self._lookups_end = time.monotonic() + min(seconds, config.timeout, LOADING_SECONDS)
        self._headers = {"Authorization": f"Bearer {config.api_key}"} if config.api_key else {}
        if httpx.URL(self.url).host == "localhost":
            addresses = {entry[4][0] for entry in socket.getaddrinfo("localhost", None)}
            if not addresses <= {"127.0.0.1", "::1"}:
                raise ModelUnavailable("localhost is not loopback on this machine: write 127.0.0.1")

    def look_up(
        self, path: str, body: dict[str, Any] | None = None, if_blank: dict[str, Any] | None = None
    ) -> dict[str, Any]:
        """Ask the server about itself. An empty result means that it has no such page."""

        async def once() -> dict[str, Any]:
            async with self._client() as client:
                return await self._exchange(client, path, body, LOOKUP_SECONDS, self._lookups_end)

        try:
            return asyncio.run(once())
        except _ServerFault as error:
            # The page that failed may be the one that reveals a remote model.
            raise ModelUnavailable(str(error)) from None
        except _EmptyAnswer:
            return if_blank or {}
        except BadReply:
            return {}

    def post_all(
        self,
        path: str,
        bodies: Sequence[dict[str, Any]],
        read: Callable[[dict[str, Any], float], Reply],
        slots: int,
        seconds: float,
    ) -> list[Reply | ModelError]:
        """Send the bodies, `slots` at a time. After an outage the rest are not sent."""
        end = time.monotonic() + seconds
        outages: list[ModelError] = []

        async def one(client: httpx.AsyncClient, turn: asyncio.Semaphore, body: Any) -> Reply | ModelError:
            async with turn:
                if outages:
                    return outages[0]
                start = time.monotonic()
                try:
                    answer = await self._exchange(client, path, body, self._timeout, end)
                    return read(answer, (time.monotonic() - start) / min(slots, len(bodies)))
                except ModelUnavailable as error:
                    outages.append(error)
                    return error
                except BadReply as error:
                    return error
                except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
                    return BadReply("the server's answer holds no reply")

        async def every() -> list[Reply | ModelError]:
            turn = asyncio.Semaphore(slots)
            async with self._client() as client:
                return await asyncio.gather(*(one(client, turn, body) for body in bodies))

        return asyncio.run(every())

    def _client(self) -> httpx.AsyncClient:
        # No proxy variables and no redirects: either could carry a prompt elsewhere.
        return httpx.AsyncClient(
            base_url=self.url,
            headers=self._headers,
            trust_env=False,
            follow_redirects=False,
            timeout=None,
            # Never used, but the default spends 50 ms loading certificates.
            verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        )

    async def _exchange(
        self, client: httpx.AsyncClient, path: str, body: Any, timeout: float, end: float
    ) -> dict[str, Any]:
        give_up = min(end, time.monotonic() + LOADING_SECONDS)
        while True:
            status, data = await self._send(client, path, body, min(timeout, end - time.monotonic()))
            busy = status == 429 or (status == 503 and b"loading" in data.lower())
            if not busy or time.monotonic() + 1 > give_up:
                break
            await asyncio.sleep(1)
        if status != 200:
            said = f"HTTP {status} from {self.url}: {shorten(data[:2000].decode(errors='replace'), 160)}"
            if status in (401, 403, 429, 502, 503, 504):
                raise ModelUnavailable(said)
            raise _ServerFault(said) if status == 500 else BadReply(said)
        try:
            answer = json.loads(data)
        except (ValueError, RecursionError):
            answer = None
        if not isinstance(answer, dict):
            said = f"{self.url} did not answer with JSON"
            raise BadReply(said) if data else _EmptyAnswer(said)
        return answer

    async def _send(
        self, client: httpx.AsyncClient, path: str, body: Any, seconds: float
    ) -> tuple[int, bytes]:
        data = bytearray()
        try:
            # httpx times each read, so a server that drips would never time out.
            async with (
                asyncio.timeout(seconds),
                client.stream("POST" if body else "GET", path, json=body) as got,
            ):
                async for chunk in got.aiter_bytes():
                    data += chunk
                    if len(data) > MAX_REPLY_BYTES:
                        raise ModelUnavailable(f"{self.url} does not stop answering")
                return got.status_code, bytes(data)
        except TimeoutError:
            raise TimedOut(f"{self.url} did not answer within {max(seconds, 0):.0f} s") from None
        except httpx.ConnectError:
            raise NoServer(f"nothing answers at {self.url}: start the server") from None
        except httpx.HTTPError as error:
            raise ModelUnavailable(f"the connection to {self.url} broke ({type(error).__name__})") from None


class SocketServer(Server):
    """A server of our own on a Unix socket. `label` stands for it in messages."""

    def __init__(self, label: str, path: str, key: str, timeout: float) -> None:
        self.url = label
        self._path = path
        self._timeout = timeout
        self._lookups_end = time.monotonic() + LOADING_SECONDS
        self._headers = {"Authorization": f"Bearer {key}"}

    def _client(self) -> httpx.AsyncClient:
        unused_tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        return httpx.AsyncClient(
            base_url="http://localhost",
            transport=httpx.AsyncHTTPTransport(uds=self._path, verify=unused_tls),
            headers=self._headers,
            trust_env=False,
            timeout=None,
        )
