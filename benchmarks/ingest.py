"""The same articles and served model through `nightlanes ingest` and `synto ingest`."""

from pathlib import Path
from pydoc_data.topics import topics

from benchmarks import cost, peers
from benchmarks.home import Home
from benchmarks.meter import metered
from benchmarks.settings import Row, Settings
from benchmarks.tables import table, targets

SHORTEST = 1500
# Without a limit a small model repeats itself until the context is full.
MAX_TOKENS = 600
SYNTO_CONFIG = """
[providers.default]
name = "custom"
url = "{url}/v1"
timeout = 3600

[models]
fast = {{provider = "default", model = "{model}", ctx = 8192, options = {{max_tokens = {max_tokens}}}}}
heavy = {{provider = "default", model = "{model}"}}
embed = {{provider = "default", model = "{model}"}}

[pipeline]
auto_commit = false

[metrics]
persist = false
"""


def articles(how_many: int) -> dict[str, str]:
    """Return the shortest of Python's own help topics that are long enough to summarise, by file name."""
    names = {text: name for name, text in topics.items() if len(text) >= SHORTEST}
    return {f"{names[text]}.md": text for text in sorted(names, key=len)[:how_many]}


def measure(settings: Settings) -> list[Row]:
    texts = articles(settings.by_size(2, 20, 20))
    given = {"articles": len(texts), "words": sum(len(text.split()) for text in texts.values())}
    return [given | _ours(settings, texts), given | _synto(settings, texts)]


def _write(folder: Path, texts: dict[str, str]) -> None:
    folder.mkdir(parents=True)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")


def _ours(settings: Settings, texts: dict[str, str]) -> Row:
    with metered(settings) as meter:
        config = cost.served(meter.url, settings.model)
        home = Home(settings.scratch / "ours", **config, ingest={"inbox": "Inbox"})
        _write(home.root / "Inbox", texts)
        done = home.run("ingest", codes=(0, 75))
    notes = len(list(home.vault.glob("Nightlanes/Sources/*.md")))
    return {"name": "nightlanes", "notes": notes} | done.figures() | meter.figures()


def _synto(settings: Settings, texts: dict[str, str]) -> Row:
    vault = settings.scratch / "synto"
    _write(vault / "raw", texts)
    with metered(settings) as meter:
        config = SYNTO_CONFIG.format(url=meter.url, model=settings.model, max_tokens=MAX_TOKENS)
        (vault / "synto.toml").write_text(config)
        done = peers.run([peers.program("synto"), "ingest", "--all", "--vault", vault], vault)
    notes = len(list(vault.glob("wiki/sources/*.md")))
    return {"name": "synto", "notes": notes} | done.figures() | meter.figures()


def tables(rows: list[Row]) -> str:
    ours, synto = rows
    spent = table(
        ["", *cost.COLUMNS, "Notes written"], [[row["name"], *cost.cells(row), row["notes"]] for row in rows]
    )
    goals = targets([cost.faster(ours, synto, 2), cost.small_share(ours)])
    return f"{ours['articles']} articles, {ours['words']:,} words.\n\n{spent}\n\n{goals}"
