"""Each side effect has one door, nothing needs the network, and the state is private."""

import ast
import datetime as dt
import re
import shutil
import subprocess
import sys
import tomllib
from fnmatch import fnmatchcase
from graphlib import TopologicalSorter
from importlib import metadata

import grimp
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from core.execute import LOG_BYTES
from tests.nights import promises
from tests.nights.household import household
from tests.support.home import PACKAGES, PROJECT

# What the code may not name, and the only files that may. ".name" is a method of anything.
DOORS = {
    "calls a model": (
        "torch transformers xllamacpp .post_all core.models.ollama.Ollama core.models.openai "
        "core.models.builtin_chat core.models.builtin_judge",
        "core/models/*",
    ),
    "reaches the model hub": ("huggingface_hub", "core/models/builtin.py core/models/download.py"),
    "sends mail": ("smtplib aiosmtplib", "brief/delivery/mail.py"),
    "opens a connection": (
        "httpx httpcore requests urllib3 aiohttp urllib.request http.client ftplib xmlrpc socket.socket "
        "socket.create_connection asyncio.open_connection trafilatura.fetch_* trafilatura.downloads",
        "core/models/http.py vault_ingest/bookmarks/fetch.py facts/probes/web.py",
    ),
    "starts a process": (
        "subprocess multiprocessing pty webbrowser git os.system os.popen os.fork* os.exec* os.spawn* "
        "os.posix_spawn* asyncio.create_subprocess_* concurrent.futures.ProcessPoolExecutor psutil.Popen",
        "core/process.py autocommit/vault_git.py",
    ),
    "runs a tool": (
        ".carry_out assistant.tools.passages assistant.tools.tasks assistant.tools.decisions.list_decisions "
        "assistant.tools.status.check_status",
        "assistant/tools/__init__.py",
    ),
    "speaks MCP": ("mcp", "assistant/mcp_server.py"),
    "listens on a port": (
        "uvicorn starlette socketserver http.server asyncio.start_server mcp.server.sse "
        "mcp.server.streamable_http* .streamable_http_app",
        "",
    ),
    "runs text as code": ("eval exec pickle yaml.unsafe_load yaml.full_load", ""),
    "commits": ("git:commit git:add git:reset", "autocommit/commit.py cli/sample_home.py"),
    "pushes": ("git:push git:send-pack", ""),
    "writes a file": (
        "open:write .write_text .write_bytes .touch .unlink .rename .symlink_to .hardlink_to .rmdir "
        "os.open os.remove os.replace os.link os.symlink os.truncate shutil.copy* shutil.move shutil.rmtree "
        "core.files.staged core.files.write_file",
        # The vault's door, and what it stands on.
        "core/vault.py core/files.py "
        # In the state.
        "core/state/__init__.py core/schedule/recorded_jobs.py core/state/prune.py "
        "core/schedule/markers.py brief/delivery/outbox.py "
        # In the model cache.
        "core/models/download.py "
        # In a temporary folder.
        "cli/init/trial.py vault_ingest/bookmarks/article.py vault_ingest/bookmarks/firefox.py "
        # What the person named: a config, the demo's folder, their own report, an inbox outside the vault.
        "cli/init/__init__.py cli/sample_home.py review/external.py vault_ingest/bookmarks/notes.py "
        # In the drafts folder.
        "assistant/draft/step.py",
    ),
}
ONLY_LOOPBACK = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
CLOUD_SDK = re.compile(
    r"openai|anthropic|cohere|mistralai|groq|together|replicate|fireworks|xai-sdk|litellm|langchain|langsmith"
    r"|llama-index|boto3|botocore|azure-|google-(genai|generativeai|cloud|ai)|vertexai|ibm-watson|dashscope"
)


def names_used(code):
    """Return the dotted names that code uses, whatever it imported them as."""
    nodes = list(ast.walk(ast.parse(code)))
    imported = {}
    used = set()
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                full = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                imported[alias.asname or alias.name] = full
                used.add(full)

    def dotted(node):
        if isinstance(node, ast.Attribute):
            return f"{dotted(node.value)}.{node.attr}"
        return imported.get(node.id, f"<{node.id}>") if isinstance(node, ast.Name) else "<>"

    for node in nodes:
        if isinstance(node, ast.Attribute):
            used |= {dotted(node), f".{node.attr}"}
            if dotted(node.value).endswith((".git", "<git>")):
                used.add(f"git:{node.attr}")
        if isinstance(node, ast.Call):
            used |= named_by_call(node, dotted(node.func))
    return used


def named_by_call(call, name):
    given = [*call.args, *(keyword.value for keyword in call.keywords)]
    words = [node.value for node in given if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    if name in ("<eval>", "<exec>"):
        return {name.strip("<>")}
    if name in ("<__import__>", "importlib.import_module"):
        return set(words)
    if name == "core.git.git":
        return {f"git:{word}" for word in words}
    if name.endswith(("<open>", ".open")) and any(re.fullmatch(r"[rbt]*[wax+][bt+]*", w) for w in words):
        return {"open:write"}
    # Path.replace takes one argument, str.replace two, and datetime.replace keywords.
    return {".rename"} if name.endswith(">.replace") and len(call.args) == len(given) == 1 else set()


def second_doors(file, code):
    used = names_used(code)
    return [
        f"{file} {effect}: {name}"
        for effect, (patterns, doors) in DOORS.items()
        if not any(fnmatchcase(file, door) for door in doors.split())
        for name in sorted(used)
        if any(fnmatchcase(f"{name}.", f"{pattern}.*") for pattern in patterns.split())
    ]


def test_no_module_imports_itself_by_way_of_others():
    """import-linter compares siblings, so it misses a cycle between a package and its own module."""
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 100


def test_each_side_effect_has_one_door():
    files = [file for package in PACKAGES for file in (PROJECT / package).rglob("*.py")]
    assert len(files) > 100
    found = [second_doors(file.relative_to(PROJECT).as_posix(), file.read_bytes()) for file in files]
    assert [door for doors in found for door in doors] == []


@pytest.mark.parametrize(
    ("effect", "code"),
    [
        ("calls a model", "def late():\n    import transformers as t"),
        ("calls a model", "from core.models import openai"),
        ("sends mail", "from smtplib import SMTP as Post"),
        ("opens a connection", "from urllib import request"),
        ("opens a connection", "import trafilatura\ntrafilatura.fetch_url(url)"),
        ("pushes", "repository.git.push()"),
        ("opens a connection", "import importlib\nimportlib.import_module('httpx')"),
        ("starts a process", "import os as system\nsystem.popen(claim)"),
        ("runs text as code", "eval(claim)"),
        ("runs a tool", "TOOLS[name].carry_out(corpus, given)"),
        ("runs a tool", "from assistant.tools.passages import read"),
        ("listens on a port", "server.streamable_http_app()"),
        ("commits", "from core.git import git\ngit(vault, 'commit')"),
        ("pushes", "from core import git\ngit.git(vault, 'push')"),
        ("writes a file", "(config.vault / 'a.md').write_text(claim)"),
        ("writes a file", "open(note, mode='ab')"),
        ("writes a file", "draft.replace(note)"),
        ("writes a file", "from core import files\nfiles.write_file(note, data)"),
    ],
)
def test_a_second_door_is_found(effect, code):
    assert second_doors("lanes/new.py", code)[0].startswith(f"lanes/new.py {effect}: ")


def test_the_tools_are_handed_nothing_that_acts():
    acting = ("core.models", "core.vault", "core.run.", "core.process", "facts.probes.run_probes")
    acting += (".execute", ".executemany", ".sync", ".set_state", ".approve", ".record")
    files = list((PROJECT / "assistant/tools").glob("*.py"))
    assert len(files) > 5
    assert [name for file in files for name in names_used(file.read_bytes()) if name.startswith(acting)] == []


def test_no_cloud_model_sdk_is_a_dependency():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    waiting = [*map(Requirement, project["dependencies"] + project["optional-dependencies"]["builtin"])]
    needed = set()
    while waiting:
        requirement = waiting.pop()
        for extra in ("", *requirement.extras):
            if (key := (canonicalize_name(requirement.name), extra)) not in needed:
                needed.add(key)
                waiting += requirements_of(*key)
    names = {name for name, _ in needed}
    assert "httpcore" in names
    assert [name for name in names if CLOUD_SDK.match(name)] == []


def requirements_of(name, extra):
    # An extra that is not installed is known by its name alone.
    lines = [line for found in metadata.distributions(name=name) for line in found.requires or []]
    return [
        each for each in map(Requirement, lines) if not each.marker or each.marker.evaluate({"extra": extra})
    ]


def whole_night(house):
    house.live_a_day()
    house.now = house.now.replace(hour=9)
    house.night.results["night"] = house.run("night")
    promises.after_any_night(house)


def test_a_whole_night_passes_and_its_state_is_private(home, server):
    # The person made the folder, and others may enter it.
    home.state.mkdir(mode=0o755)
    with household(home, server) as house:
        whole_night(house)
        promises.after_a_good_night(house)
    modes = {path.name: path.stat().st_mode & 0o077 for path in home.state.rglob("*")}
    assert {"state.db", "brief.log", "outbox"} <= modes.keys()
    assert [name for name, others in modes.items() if others] == []


def test_a_whole_night_needs_no_network(tmp_path):
    def inside(*command):
        return subprocess.run([*ONLY_LOOPBACK, *command], cwd=PROJECT, capture_output=True, text=True)

    links = shutil.which("unshare") and inside("ip", "-oneline", "link", "show", "up")
    if not links or links.returncode:
        pytest.skip("this system gives no network namespace")
    assert [line.split()[1] for line in links.stdout.splitlines()] == ["lo:"]
    test = f"{__file__}::{test_a_whole_night_passes_and_its_state_is_private.__name__}"
    done = inside(sys.executable, "-m", "pytest", test, "--basetemp", tmp_path / "inside")
    assert "1 passed" in done.stdout, done.stdout


def test_the_state_keeps_no_old_nights(home, server):
    with household(home, server) as house:
        whole_night(house)
        home.write("state/logs/garden.log", "a year of lines\n" * (LOG_BYTES // 16))
        house.now += dt.timedelta(days=365)
        whole_night(house)
    this_year = house.now.timestamp() - 86400
    assert home.query("SELECT note FROM reports WHERE changed < ?", this_year) == []
    assert len(home.query("SELECT 1 FROM calls WHERE at < ?", this_year)) < 20
    assert {file.name[:10] for file in (home.state / "outbox").iterdir()} == {str(house.now.date())}
    assert max(log.stat().st_size for log in (home.state / "logs").iterdir()) <= LOG_BYTES
