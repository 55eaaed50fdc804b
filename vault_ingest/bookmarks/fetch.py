"""The one door to the web: public addresses only, no cookies, no proxy, and caps on size and time."""

import asyncio
import ipaddress
import socket
import ssl
import zlib
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import httpx

MAX_BYTES = 10_000_000
MAX_SECONDS = 20.0
MAX_REDIRECTS = 5
SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/plain": ".txt",
    "text/markdown": ".md",
    "application/pdf": ".pdf",
}
HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; nightlanes)",
    "Accept": ", ".join(SUFFIXES),
    "Accept-Encoding": "gzip",
}
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")


class NotFetched(Exception):
    """This try failed; a later one may not."""


class Refused(NotFetched):
    """No later try would do better."""


class Download(NamedTuple):
    # After redirects.
    url: str
    suffix: str
    data: bytes


def download(url: str) -> Download:
    """Raises NotFetched, with the reason."""
    try:
        # httpx times each read, so a server that drips would never time out.
        return asyncio.run(asyncio.wait_for(_follow(httpx.URL(url)), MAX_SECONDS))
    except TimeoutError:
        raise NotFetched(f"no full answer within {MAX_SECONDS:.0f} s") from None
    except socket.gaierror:
        raise NotFetched("its host was not found") from None
    except (httpx.InvalidURL, ValueError):
        raise Refused("its address is not valid") from None
    except (httpx.HTTPError, OSError, zlib.error) as error:
        raise NotFetched(f"the connection failed ({type(error).__name__})") from None


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        # These forms carry an IPv4 address, which is where the packets end up.
        if ip in _NAT64:
            return is_public(str(ipaddress.IPv4Address(ip.packed[-4:])))
        if ip.sixtofour or ip.teredo or ip not in _GLOBAL_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast


def _resolve(host: str) -> list[str]:
    return [str(entry[4][0]) for entry in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context(trust_env=False)


def _transport() -> httpx.AsyncBaseTransport:
    # A bare transport has no cookie jar, reads no proxy or netrc settings, and follows no redirect.
    return httpx.AsyncHTTPTransport(verify=_certificates())


async def _follow(url: httpx.URL) -> Download:
    for _ in range(MAX_REDIRECTS + 1):
        async with _transport() as transport:
            response = await _get(transport, url)
            try:
                if not response.has_redirect_location:
                    return await _read(url, response)
                url = url.join(response.headers["Location"])
            finally:
                await response.aclose()
    raise NotFetched(f"more than {MAX_REDIRECTS} redirects")


async def _get(transport: httpx.AsyncBaseTransport, url: httpx.URL) -> httpx.Response:
    if url.scheme not in ("http", "https") or not url.raw_host:
        raise Refused("it leads to something that is not a web page")
    host = url.raw_host.decode()
    addresses = await asyncio.to_thread(_resolve, host)
    if not addresses or not all(map(is_public, addresses)):
        raise Refused("it leads to a private address")
    *others, last = dict.fromkeys(addresses)
    for address in others:
        with suppress(httpx.ConnectError, httpx.ConnectTimeout):
            return await transport.handle_async_request(_pinned(url, address))
    return await transport.handle_async_request(_pinned(url, last))


def _pinned(url: httpx.URL, address: str) -> httpx.Request:
    """Connect to the address that was checked: a second look-up could answer with another."""
    return httpx.Request(
        "GET",
        url.copy_with(host=address, userinfo=b""),
        headers={"Host": url.netloc.decode(), **HEADERS},
        # The certificate is still checked against the name.
        extensions={"sni_hostname": url.raw_host.decode(), "timeout": {"connect": MAX_SECONDS / 4}},
    )


async def _read(url: httpx.URL, response: httpx.Response) -> Download:
    if response.status_code != 200:
        raise NotFetched(f"HTTP {response.status_code}")
    kind = response.headers.get("Content-Type", "text/html").partition(";")[0].strip().lower()
    if kind not in SUFFIXES:
        raise Refused("it is not a page, a text or a PDF")
    too_large = Refused(f"it is larger than {MAX_BYTES // 10**6} MB")
    data = bytearray()
    async for chunk in response.aiter_raw():
        data += chunk
        if len(data) > MAX_BYTES:
            raise too_large
    # Unpacked here, because httpx would unpack a small chunk to any size.
    if "gzip" in response.headers.get("Content-Encoding", "").lower():
        data = bytearray(zlib.decompressobj(wbits=31).decompress(data, MAX_BYTES + 1))
        if len(data) > MAX_BYTES:
            raise too_large
    return Download(str(url), SUFFIXES[kind], bytes(data))
