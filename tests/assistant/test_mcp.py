import asyncio
import json
import sys

import psutil
from mcp import Client, StdioServerParameters

from tests.support.home import PROJECT

SECRET = "ghp_" + "a1b2c3d4e5f6" * 3


def test_a_client_uses_the_tools_over_stdio_and_no_port_is_open(home):
    home.configure(lanes={"action-items": {"sources": ["Meetings"]}})
    meeting = home.write("Meetings/2026-03-02 Sync.txt", f"Dana: The deploy token is {SECRET} for now.\n")
    arguments = ["-m", "cli.main", "--config", str(home.file), "mcp"]

    async def talk():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, cwd=PROJECT)
        ) as client:
            listed = (await client.list_tools()).tools
            assert [tool.name for tool in listed] == ["search", "read", "tasks", "decisions", "status"]
            assert all(tool.annotations.read_only_hint and tool.description for tool in listed)

            wrong = await client.call_tool("search", {"since": "last week"})
            assert wrong.is_error and "`since`" in wrong.content[0].text

            found = await client.call_tool("search", {"words": "deploy token", "person": "Dana"})
            (entry,) = json.loads(found.content[0].text)["entries"]
            assert (entry["path"], entry["lines"], entry["date"]) == (str(meeting), [1, 1], "2026-03-02")
            assert "The deploy token is" in entry["text"] and SECRET[4:] not in entry["text"]

            assert not (await client.call_tool("read", {"path": entry["path"]})).is_error
            home.configure(lanes={})
            assert (await client.call_tool("read", {"path": entry["path"]})).is_error

            (server,) = [each for each in psutil.Process().children() if each.cmdline()[1:] == arguments]
            assert server.net_connections("inet") == []

    asyncio.run(talk())


def test_without_the_extra_it_says_what_to_install(home, monkeypatch):
    monkeypatch.delitem(sys.modules, "assistant.mcp_server", raising=False)
    monkeypatch.setitem(sys.modules, "mcp", None)
    result = home.cli("mcp")
    assert (result.code, result.out) == (2, "")
    assert "Install the `mcp` extra" in result.err
