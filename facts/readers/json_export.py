"""Transcripts and chats saved as JSON: Whisper, whisperX, whisper.cpp, and a day of a Slack channel."""

import datetime as dt
import html
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from core.text.secrets import mask
from facts.readers import load
from facts.readers.cues import Cue, lines_of, seconds_in
from facts.readers.document import MAX_TEXT_BYTES, Document, rows_of, text_of
from facts.source import Line, UnreadableSource

_SLACK_MARKUP = re.compile(r"<(?P<sign>[@#!]?)(?P<target>[^<>|]{1,2000})(?:\|(?P<shown>[^<>]{0,500}))?>")


def read(data: bytes, folder: Path) -> Document:
    export = json.loads(text_of(data))
    if isinstance(export, dict):
        export = export.get("segments") or export.get("transcription") or []
    if any("ts" in record for record in export):
        return _slack(export, folder)
    cues = [_cue(number, segment) for number, segment in enumerate(export, 1)]
    return Document("transcript", lines_of([cue for cue in cues if cue.text]))


def _cue(number: int, segment: dict[str, Any]) -> Cue:
    if offsets := segment.get("offsets"):
        start, end = offsets["from"] / 1000, offsets["to"] / 1000
    else:
        start, end = seconds_in(segment.get("start")), seconds_in(segment.get("end"))
    speaker = "" if segment.get("speaker") is None else _plain(str(segment["speaker"]))
    return Cue(
        number,
        start,
        end,
        f"Speaker {speaker}" if speaker.isdigit() else speaker,
        _plain(segment.get("text") or ""),
    )


def _plain(text: str) -> str:
    # JSON can hold half of a character, which could not be stored.
    return " ".join(text.encode(errors="replace").decode().replace("\0", "").split())


def _slack(messages: list[dict[str, Any]], folder: Path) -> Document:
    names = {
        message["user"]: _name(message["user_profile"]) for message in messages if "user_profile" in message
    }
    # The export lists everybody beside the folders of its channels. Without it, ids stand for names.
    with suppress(UnreadableSource, ValueError, LookupError, TypeError):
        users = json.loads(text_of(load(folder.parent / "users.json", MAX_TEXT_BYTES)[0]))
        names = {user["id"]: _name(user.get("profile", {})) or _name(user) for user in users} | names

    def shown(markup: re.Match[str]) -> str:
        if not markup["sign"]:
            return markup["target"] if markup["shown"] is None else f"{markup['shown']} ({markup['target']})"
        name = markup["shown"] or names.get(markup["target"], markup["target"])
        return f"{markup['sign'].replace('!', '@')}{name.removeprefix('@')}"

    lines: list[Line] = []
    for message in messages:
        if message.get("subtype", "").endswith(("_join", "_leave")):
            continue
        user = message.get("user", "")
        speaker = _plain(names.get(user) or message.get("username") or user)
        sent = dt.datetime.fromtimestamp(float(message["ts"]))
        text = mask(html.unescape(_SLACK_MARKUP.sub(shown, message.get("text") or "")))
        for row in filter(None, map(_plain, rows_of(text))):
            lines.append(Line(len(lines) + 1, row, speaker, "", f"{sent:%H:%M}", sent.date()))
    date = max((line.date for line in lines if line.date), default=None)
    return Document("transcript", lines, f"#{folder.name}", date)


def _name(profile: dict[str, str]) -> str:
    return profile.get("real_name") or profile.get("display_name") or profile.get("name", "")
