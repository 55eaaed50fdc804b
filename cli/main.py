"""The command line. It imports a command's code only once that command is chosen."""

import pkgutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cli.parser import build_parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parse(list(sys.argv[1:] if argv is None else argv))
    name, handler = arguments.pop("command"), arguments.pop("handler")
    config_file: Path | None = arguments.pop("config", None)
    as_json, quiet = arguments.pop("json", False), arguments.pop("quiet", False)
    from core import macos
    from core.console import conclude

    macos.fetch_cloud_files()
    command = pkgutil.resolve_name(handler)
    return conclude(name, lambda: command(name, config_file, **arguments), as_json=as_json, quiet=quiet)


def _parse(words: list[str]) -> dict[str, Any]:
    # The command that `record` wraps is cut off first, because argparse drops a "--" inside it.
    end = words.index("--") if "--" in words else len(words)
    if "record" in words[:end]:
        arguments = vars(build_parser().parse_args(words[:end]))
        if arguments["command"] == "record":
            return arguments | {"words": words[end + 1 :]}
    return vars(build_parser().parse_args(words))


if __name__ == "__main__":
    sys.exit(main())
