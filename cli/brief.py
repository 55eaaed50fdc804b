"""The `brief` command. Unlike the others it runs on a broken config, since it is how you hear of one."""

import re
from contextlib import suppress
from pathlib import Path

from brief.delivery.channels import channels_of
from core.config import Config
from core.config.load import MAX_BYTES, config_path, load, parse
from core.errors import UsageError
from core.execute import execute
from core.run import Outcome
from core.schedule.steps import named_step
from core.text.decoding import decode

# A top-level key with all that is indented, listed or commented under it.
SECTION = re.compile(r"^(\w+)[ \t]*:.*(?:\n(?!\w).*)*", re.MULTILINE)
# Each after those that it may name.
SECTIONS_USED = "folder me models probes lanes steps ingest bookmarks calendar mail brief"


def brief(name: str, config_file: Path | None) -> Outcome:
    try:
        config = load(config_file)
    except UsageError as error:
        rest = sound_sections(config_path(config_file))
        if rest is None:
            raise
        outcome = execute(rest, named_step(rest, name), config_error=str(error))
        if not channels_of(rest):
            # Nobody was told, so the exit code has to tell.
            raise
        return outcome
    return execute(config, named_step(config, name))


def sound_sections(file: Path) -> Config | None:
    """Return the config made of the sections that load, or None if it has no vault or state."""
    text = ""
    with suppress(OSError), file.open("rb") as stream:
        text = decode(stream.read(MAX_BYTES)) or ""
    sections = {match[1]: match[0] for match in SECTION.finditer(text)}
    sound = [sections.get("vault", ""), sections.get("state", "")]
    try:
        config = parse("\n".join(sound), file)
    except UsageError:
        return None
    for key in SECTIONS_USED.split():
        with suppress(KeyError, UsageError):
            config = parse("\n".join([*sound, sections[key]]), file)
            sound.append(sections[key])
    return config
