"""No test here connects anywhere but its own loopback server: the resolver and the connection are stubs."""

import datetime as dt
import gzip
import json
from types import SimpleNamespace

import httpx
import pytest
import time_machine

from vault_ingest.bookmarks import fetch, pages

PUBLIC = "93.184.216.34"
PROSE = " ".join(f"Loaf number {number} rose slowly in the cool cellar overnight." for number in range(12))
ARTICLE = f"""<html><head><title>Slow bread</title></head><body><nav><a href="/">Menu entry</a></nav>
<article><h2>Method</h2><p>{PROSE}</p><p>Try &lt;% run() %&gt; and ![p](https://t.example/p.png) too.</p>
</article></body></html>"""


@pytest.fixture(autouse=True)
def web(server, monkeypatch):
    web = SimpleNamespace(hosts={"site.example": [PUBLIC]}, requests=[], pages=server.pages)

    class ToOwnServer(httpx.AsyncHTTPTransport):
        async def handle_async_request(self, request):
            web.requests.append(request)
            url = httpx.URL(server.url).copy_with(raw_path=request.url.raw_path)
            return await super().handle_async_request(httpx.Request("GET", url, headers=request.headers))

    monkeypatch.setattr(fetch, "_resolve", lambda host: web.hosts[host])
    monkeypatch.setattr(fetch, "_transport", lambda: ToOwnServer(verify=fetch._certificates()))
    return web


def page(body, status=200, **headers):
    def send(handler):
        data = body.encode() if isinstance(body, str) else body
        handler.send_response(status)
        for name, value in {"Content_Type": "text/html", "Content_Length": len(data), **headers}.items():
            handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(data)

    return send


def bookmark(home, inbox="inbox"):
    home.write("links.json", json.dumps([{"title": "Bread", "url": "https://site.example/a"}]))
    home.configure(ingest={"inbox": inbox}, bookmarks={"sources": "links.json", "fetch": True})
    return home.root / inbox / "Bread.md"


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255
    ::1 :: fe80::1 fd00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::""".split(),  # noqa: SIM905
)
def test_private_addresses_are_not_public(address):
    assert not fetch.is_public(address)


def test_public_addresses_are():
    assert all(map(fetch.is_public, [PUBLIC, "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))


def test_it_connects_to_the_checked_address_and_sends_no_cookie(web):
    web.pages["/a"] = page("", 302, Location="https://dana:pw@site.example/b", Set_Cookie="id=1")
    web.pages["/b"] = page(gzip.compress(b"hello"), Content_Encoding="gzip")
    assert fetch.download("https://site.example/a").data == b"hello"
    for request in web.requests:
        assert (request.url.host, request.headers["Host"]) == (PUBLIC, "site.example")
        assert request.extensions["sni_hostname"] == "site.example"
        assert not {"cookie", "authorization"} & set(request.headers)


@pytest.mark.parametrize("target", ["http://inside.example/", "http://mixed.example/", "file:///notes"])
def test_a_redirect_is_checked_like_the_first_address(web, target):
    web.hosts |= {"inside.example": ["127.0.0.1"], "mixed.example": [PUBLIC, "127.0.0.1"]}
    web.pages["/a"] = page("", 302, Location=target)
    with pytest.raises(fetch.Refused):
        fetch.download("https://site.example/a")
    assert len(web.requests) == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (page("x" * 6000), "larger"),
        (page(gzip.compress(b"x" * 10**6), Content_Encoding="gzip"), "larger"),
        (page("", 302, Location="/a"), "redirects"),
        (page("x", Content_Type="video/mp4"), "not a page"),
        (page("x", Content_Length=99), "connection failed"),
    ],
)
def test_caps(web, monkeypatch, answer, cause):
    monkeypatch.setattr(fetch, "MAX_BYTES", 5000)
    web.pages["/a"] = answer
    with pytest.raises(fetch.NotFetched, match=cause):
        fetch.download("https://site.example/a")


def test_a_dripping_server_runs_into_the_time_cap(web, server, monkeypatch):
    def drip(handler):
        page("", Content_Length=10**6)(handler)
        while not server.stopping.wait(0.02):
            handler.wfile.write(b"x")

    monkeypatch.setattr(fetch, "MAX_SECONDS", 0.3)
    web.pages["/a"] = drip
    with pytest.raises(fetch.NotFetched, match="no full answer"):
        fetch.download("https://site.example/a")


@pytest.mark.parametrize("inbox", ["inbox", "vault/In"])
def test_the_main_text_is_saved_as_text(home, web, inbox):
    web.pages["/a"] = page(ARTICLE)
    note = bookmark(home, inbox)
    assert "1 page saved" in home.run("bookmarks").json["summary"]
    assert PROSE in note.read_text()
    assert not [mark for mark in ("Menu entry", "<%", "![") if mark in note.read_text()]
    home.run("bookmarks")
    assert len(web.requests) == 1


@pytest.mark.parametrize(
    "wall",
    [
        f"<title>Just a moment...</title><p>{PROSE}</p>",
        f"<p>{PROSE}</p><form><input type=password></form>",
        f"<p>{PROSE} Subscribe to continue reading.</p>",
        "<div id=app>Loading</div>",
    ],
    ids=range(4),
)
def test_a_wall_is_not_an_article(home, web, wall):
    web.pages["/a"] = page(wall)
    note = bookmark(home)
    assert "0 pages saved" in home.run("bookmarks").json["summary"]
    assert "Loaf" not in note.read_text()


def nights(home, count):
    for night in range(count):
        with time_machine.travel(dt.datetime.now() + dt.timedelta(days=night + 1)):
            home.run("bookmarks")
            home.run("bookmarks")


def test_failures_are_tried_once_a_day_and_then_given_up(home, web):
    web.pages["/a"] = page("", 503)
    bookmark(home)
    nights(home, pages.MAX_TRIES + 2)
    assert len(web.requests) == pages.MAX_TRIES
    assert "HTTP 503, kept as a link" in home.query("SELECT text FROM run_facts")[-1]["text"]


@pytest.mark.parametrize("edit", ["", "My own remark.\n"])
def test_a_later_night_adds_the_page_unless_the_note_was_edited(home, web, edit):
    web.pages["/a"] = page("", 503)
    note = bookmark(home)
    home.run("bookmarks")
    note.write_text(note.read_text() + edit)
    web.pages["/a"] = page(ARTICLE)
    nights(home, 1)
    assert edit in note.read_text()
    assert (PROSE in note.read_text()) == (not edit)
