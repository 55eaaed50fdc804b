"""The text of a new config: what was chosen, and a commented example of the rest."""

import math
from typing import Any

import yaml

PROBES = [{"kind": "disk"}, {"kind": "memory"}, {"kind": "models"}]
# Key, what it is for, and the example that stands in when nothing was chosen.
SECTIONS: list[tuple[str, str, Any]] = [
    ("vault", "Reports, the queue and the brief go into the folder Nightlanes here.", None),
    ("me", "Your own tasks are listed first.", ["Dana"]),
    (
        "models",
        "Prompts go only to this machine. Without this section, the small builtin pair is used.",
        {"big": {"url": "http://127.0.0.1:11434", "name": "qwen3:8b"}},
    ),
    ("roles", "The first model that is up gets the work. Another one checks each finding.", None),
    ("review", "A model may check its own findings when no other is up. Reports say so.", None),
    (
        "lanes",
        "What is read at night. Sources are never changed.",
        {"action-items": {"sources": ["~/Meetings"]}},
    ),
    ("ingest", "Files dropped here become vault notes.", {"inbox": "~/Inbox"}),
    (
        "bookmarks",
        "New browser bookmarks go to the inbox. `fetch` also downloads the pages.",
        {"fetch": False},
    ),
    ("probes", "The brief's fact sheet. Other kinds watch backups, logs and services.", None),
    (
        "mail",
        "Without this section, the brief is only a vault note.",
        {"to": "me@example.com", "host": "smtp.example.com", "password_command": "pass show mail"},
    ),
]


def render(settings: dict[str, Any]) -> str:
    settings = settings | {"probes": PROBES}
    parts = ["# nightlanes. After a change, run `nightlanes doctor` and `nightlanes schedule --install`.\n"]
    for key, purpose, example in SECTIONS:
        if key in settings:
            parts.append(f"# {purpose}\n{_section(key, settings[key])}")
        elif example:
            commented = "".join(f"# {line}\n" for line in _section(key, example).splitlines())
            parts.append(f"# {purpose}\n{commented}")
    return "\n".join(parts)


def _section(key: str, value: Any) -> str:
    # Otherwise the innermost lists and mappings go on one line each.
    is_flat = isinstance(value, str) or key == "mail"
    style = False if is_flat else None
    return yaml.safe_dump(
        {key: value}, sort_keys=False, allow_unicode=True, default_flow_style=style, width=math.inf
    )
