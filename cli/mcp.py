"""`mcp`: serves the read-only tools until the client hangs up."""

from pathlib import Path

from core.config.load import load
from core.errors import UsageError
from core.run import Outcome


def mcp(name: str, config_file: Path | None) -> Outcome:
    # A bad config is told at the start, and not at the first call.
    load(config_file)
    try:
        from assistant.mcp_server import serve
    except ModuleNotFoundError as error:
        raise UsageError(f"{error}. Install the `mcp` extra: pip install '.[mcp]'") from None
    serve(lambda: load(config_file))
    return Outcome(name, summary="The client hung up.")
