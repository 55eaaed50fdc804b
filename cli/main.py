"""The command line. It imports a command's code only once that command is chosen."""

import pkgutil
import sys
from collections.abc import Sequence
from pathlib import Path

from cli.parser import build_parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = vars(build_parser().parse_args(argv))
    name, handler = arguments.pop("command"), arguments.pop("handler")
    config_file: Path | None = arguments.pop("config", None)
    as_json = arguments.pop("json", False)
    from core.console import conclude

    command = pkgutil.resolve_name(handler)
    return conclude(name, lambda: command(name, config_file, **arguments), as_json=as_json)


if __name__ == "__main__":
    sys.exit(main())
