"""Turns an outcome into output and an exit code, for the command line and for `python -m lanes.NAME`."""

import json
import sys
from collections.abc import Callable

from core.errors import Failed, Held, UsageError
from core.run import EXIT_CODES, Outcome


def conclude(name: str, command: Callable[[], Outcome], *, as_json: bool, quiet: bool = False) -> int:
    code = None
    try:
        outcome = command()
    except UsageError as error:
        outcome, code = Outcome(name, "failed", str(error)), 2
    except Held as error:
        outcome = Outcome(name, "held", str(error))
    except (Failed, OSError) as error:
        outcome = Outcome(name, "failed", str(error))
    except KeyboardInterrupt:
        outcome = Outcome(name, "held", "Interrupted. What was done is kept.")
    if as_json:
        reports = [str(path) for path in outcome.reports]
        fields = {
            "step": outcome.step,
            "status": outcome.status,
            "summary": outcome.summary,
            "reports": reports,
        }
        print(json.dumps(fields | outcome.extra, default=str))
    elif outcome.text:
        print(outcome.text)
    if "exit_code" in outcome.extra:
        # `record` ends with its command's exit code, and adds no message.
        return int(outcome.extra["exit_code"])
    if outcome.status != "ok":
        if code or not (as_json or (quiet and outcome.status == "held")):
            print(
                outcome.summary if code else f"{outcome.step}: {outcome.status}. {outcome.summary}",
                file=sys.stderr,
            )
    elif not (as_json or outcome.text) and sys.stdout.isatty():
        print(outcome.summary)
    return code or EXIT_CODES[outcome.status]
