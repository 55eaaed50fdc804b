"""Finds the vault, the meetings and the browsers."""

import json
import os
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any

from cli.init.dialogue import Dialogue
from core.errors import UsageError
from core.text.phrases import count
from vault_ingest.bookmarks.browsers import find_stores

OBSIDIAN_HOMES = [
    "Library/Application Support/obsidian",
    ".config/obsidian",
    ".var/app/md.obsidian.Obsidian/config/obsidian",
    "snap/obsidian/current/.config/obsidian",
]
MEETING_FOLDERS = ["meetings", "meeting notes", "transcripts", "zoom"]
DEFAULT_INBOX = "~/Nightlanes Inbox"


def written(path: Path) -> str:
    """Spell a path as the config should hold it."""
    path = Path(os.path.normpath(path.expanduser().absolute()))
    return str("~" / path.relative_to(Path.home())) if Path.home() in path.parents else str(path)


def known_vaults() -> list[Path]:
    """Return the vault that we stand in; or else those that Obsidian lists, the last opened first."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / ".obsidian").is_dir():
            return [folder]
    opened = {}
    for home in OBSIDIAN_HOMES:
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            for entry in json.loads((Path.home() / home / "obsidian.json").read_bytes())["vaults"].values():
                opened[Path(entry["path"])] = float(entry.get("ts", 0))
    if not opened:
        found = [*Path.home().glob("*/.obsidian"), *Path.home().glob("Documents/*/.obsidian")]
        return sorted(folder.parent for folder in found)
    return [vault for vault in sorted(opened, key=lambda vault: -opened[vault]) if vault.is_dir()]


def choose_vault(given: Path | None, talk: Dialogue) -> Path:
    if given:
        return _folder(given, "--vault")
    vaults = known_vaults()
    if not talk.asks and len(vaults) != 1:
        found = f"There are several vaults: {', '.join(map(str, vaults))}" if vaults else "No vault was found"
        raise UsageError(f"{found}. Name yours, or any folder for notes, with --vault DIR.")
    vault = vaults[talk.pick("Which vault", list(map(written, vaults)))] if vaults else None
    while vault is None:
        vault = _ask_folder(talk, "Your Obsidian vault, or any folder for notes", "")
    talk.say(f"Vault: {written(vault)}")
    return vault


def choose_lanes(
    vault: Path, meetings: list[Path], repositories: list[Path], me: list[str], talk: Dialogue
) -> dict[str, Any]:
    meetings = [_folder(folder, "--meetings") for folder in meetings]
    if not meetings:
        likely = _likely_meetings(vault)
        question = "Folder of meeting transcripts or notes (- for none)"
        chosen = _ask_folder(talk, question, written(likely) if likely else "")
        meetings = [chosen] if chosen else []
    lanes = {}
    if meetings:
        lanes["action-items"] = {"sources": list(map(written, meetings))}
        talk.say(f"Meetings: {', '.join(map(written, meetings))}")
        me = me or list(filter(None, [talk.ask("Your name in meetings, to list your own tasks first")]))
    if repositories:
        lanes["codebase-sentinel"] = {"sources": [written(_folder(each, "--repo")) for each in repositories]}
    return {key: value for key, value in (("me", me), ("lanes", lanes)) if value}


def choose_inbox(inbox: Path | None, bookmarks: bool, talk: Dialogue) -> dict[str, Any]:
    if stores := find_stores():
        talk.say(f"Found {count(len(stores), 'browser profile')} with bookmarks.")
        # Off unless asked for: bookmarks are private, and a vault is often synced.
        bookmarks = bookmarks or talk.confirm("Turn new bookmarks into vault notes?", default=False)
    settings: dict[str, Any] = {}
    if inbox or bookmarks:
        settings["ingest"] = {"inbox": written(inbox) if inbox else DEFAULT_INBOX}
    if bookmarks:
        settings["bookmarks"] = {"fetch": False}
    return settings


def _likely_meetings(vault: Path) -> Path | None:
    for parent in (vault, Path.home(), Path.home() / "Documents"):
        with suppress(OSError):
            for folder in sorted(parent.iterdir()):
                # Vaults often number their folders, as in "30 Meetings".
                if folder.name.lower().lstrip("0123456789 ._-") in MEETING_FOLDERS and folder.is_dir():
                    return folder
    return None


def _folder(path: Path, option: str) -> Path:
    if not path.expanduser().is_dir():
        raise UsageError(f"{option}: {path} is not a folder. Correct the path, or create it.")
    return path.expanduser().absolute()


def _ask_folder(talk: Dialogue, question: str, default: str) -> Path | None:
    while (answer := talk.ask(question, default)) not in ("", "-"):
        spellings = [answer]
        with suppress(ValueError):
            # A folder dragged into a terminal arrives quoted.
            spellings.append(" ".join(shlex.split(answer)))
        for spelling in spellings:
            with suppress(UsageError, RuntimeError):
                return _folder(Path(spelling), question)
        talk.say(f"{answer} is not a folder.")
    return None
