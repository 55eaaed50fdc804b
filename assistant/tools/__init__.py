"""The read-only tools that `ask` and `mcp` share. `run_tool` is the one way to run any of them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from filelock import Timeout
from pydantic import ValidationError

from assistant.tools import arguments, decisions, passages, status, tasks
from assistant.tools.corpus import Corpus
from assistant.tools.entries import Entry, Found, Quote, ToolError
from core import state
from core.text.phrases import shorten
from core.text.secrets import mask

# In characters: any one text, all the entries of a call, and an error or a remark.
LONGEST_TEXT, LONGEST_RESULT, LONGEST_REMARK = 4_000, 24_000, 600
MOST_GAPS = 10
LOCK_WAIT = 60


class Tool(NamedTuple):
    arguments: type[arguments.Arguments]
    carry_out: Callable[[Corpus, Any], Found]

    @property
    def description(self) -> str:
        return self.arguments.__doc__ or ""


TOOLS = {
    "search": Tool(arguments.Search, passages.search),
    "read": Tool(arguments.Read, passages.read),
    "tasks": Tool(arguments.Tasks, tasks.list_tasks),
    "decisions": Tool(arguments.Decisions, decisions.list_decisions),
    "status": Tool(arguments.Status, status.check_status),
}


def run_tool(corpus: Corpus, name: str, given: Mapping[str, Any]) -> Found:
    """Check the call and run it. What comes back is masked and capped, and so is a ToolError."""
    try:
        checked = _checked(name, given)
        # Two processes must not update the index at once.
        with state.lock(corpus.config.state, "tools").acquire(timeout=LOCK_WAIT):
            return _safe(TOOLS[name].carry_out(corpus, checked))
    except Timeout:
        raise ToolError("Another step is still using the index or the queue note. Try again.") from None
    except ToolError as error:
        raise ToolError(_remark(str(error))) from None


def _checked(name: str, given: Mapping[str, Any]) -> arguments.Arguments:
    if name not in TOOLS:
        raise ToolError(f"The tools are {', '.join(TOOLS)}. There is none named `{name}`.")
    shape = TOOLS[name].arguments
    try:
        # Models send null for what they mean to leave out.
        return shape.model_validate({key: value for key, value in given.items() if value is not None})
    except ValidationError as error:
        faults = [
            f"`{fault['loc'][0]}`: {fault['msg']}" if fault["loc"] else fault["msg"]
            for fault in error.errors()
        ]
        raise ToolError(f"{name} takes {', '.join(shape.model_fields)}. {'; '.join(faults)}.") from None


def _safe(found: Found) -> Found:
    entries: list[Entry] = []
    partial, size = found.partial, 0
    for entry in found.entries:
        newer = entry.newer and _safe_quote(entry.newer)
        entry = replace(entry, shown=_text(entry.shown), quote=_safe_quote(entry.quote), newer=newer)
        size += len(entry.shown) + len(entry.quote.text) + len(entry.quote.location)
        if size > LONGEST_RESULT:
            partial = "The result was cut at its size limit. Narrow the call to get the rest."
            break
        entries.append(entry)
    return Found(entries, partial, [_remark(gap) for gap in found.gaps[:MOST_GAPS]])


def _safe_quote(quote: Quote) -> Quote:
    texts: dict[str, Any] = {
        key: _text(value) for key, value in vars(quote).items() if isinstance(value, str)
    }
    return replace(quote, **texts)


def _text(text: str) -> str:
    # Masked first, since half a secret would not be found. A file's name need not be Unicode.
    text = mask(text).encode(errors="replace").decode()
    return text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…"


def _remark(text: str) -> str:
    return shorten(_text(text), LONGEST_REMARK)
