"""What code can see in an edit: secrets, conflict markers, notes to self, and tests skipped or removed."""

import bisect
import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from core.text import secrets
from facts.repository.changes import Edit

_CODE = re.compile(
    r"(?i)(?:\.(?:py|[cm]?[jt]sx?|vue|svelte|go|rs|rb|php|java|kts?|scala|swift|mm?|cs|[ch](?:pp|xx)?|cc|dart"
    r"|exs?|erl|hs|clj|lua|pl|r|jl|zig|(?:ba|z)?sh|ps1|sql|tf|ya?ml|toml|ini|conf|cfg)"
    r"|(?:^|/)(?:Dockerfile[\w.-]*|Makefile))$"
)
_PROSE = re.compile(r"(?i)\.(?:md|markdown|mdx|rst|txt|adoc|org)$")
_TEST = re.compile(
    r"""
      (?:^|/) (?:tests?|__tests__|specs?|testdata|fixtures) /  # tests/cart.py
    | (?:^|/) (?:test_[^/]*|conftest\.py|tests?\.\w+) $        # test_cart.py
    | (?:[._-](?:test|spec) | [a-z]Tests?) \.\w+$              # cart.spec.ts, CartTest.java
    """,
    re.VERBOSE,
)
_NOT_OURS = re.compile(
    r"""
      (?:^|/) (?:node_modules|vendor|third[-_]party|dist|\.?venv|site-packages) /
    | \.min\.\w+$                            # app.min.js
    | [.-]lock (?:\.\w+)? $                  # Cargo.lock, package-lock.json
    | _pb2\.py$ | \.pb\.go$ | \.generated\.  # generated code
    """,
    re.VERBOSE,
)
_TODO = re.compile(
    r"""
    (?: (?:\#|//|/\*|<!--|--|;|%|^\s*\*|^\s*\"\"\") [\s*/!@]*  # first in a comment
      | ^\s* (?:[-*]\ )?                                       # first in a row or a list item
    )
    (TODO|FIXME)\b (?!\s*=)                                    # but no assignment
    """,
    re.VERBOSE,
)
_LATE_TODO = re.compile(r"(?:^|\s)(?:#|//) .{0,200}\b(TODO|FIXME)[:(]")
_SKIP = re.compile(
    r"""
    \s* (?: (?:@|pytestmark\ =\ ) (?:pytest\.)? mark\.(?:skip|xfail)\b  # @pytest.mark.skip
          | @(?:unittest\.)?skip\b
          | @(?:Disabled|Ignore)\b                                      # JUnit
          | @pytest\.mark\.skipif\(True
          | (?:it|test|describe|context)\.(?:skip|only)\b               # it.skip(, test.only(
          | x(?:it|describe|test)[( ]                                   # xit(
          | \#\[ignore                                                  # Rust
          | \[Ignore | \[(?:Fact|Theory)\(Skip                          # NUnit, xUnit
    )
    """,
    re.VERBOSE,
)
_SKIP_CALL = re.compile(r"\s*(?:pytest\.skip|self\.skipTest|t\.Skip(?:f|Now)?|\$this->markTestSkipped)\(")
_TEST_NAME = re.compile(
    r"""
    \s* (?: (?:async\ |public\ )? (?:def|func|function|void|fn)\ ([tT]est\w*)  # def test_cart
          | x?(?:it|test) (?:\.\w+)? [( ] \s* [\"'`](.{1,200}?)[\"'`]       # it("adds up"
    )
    """,
    re.VERBOSE,
)
_TEST_MARK = re.compile(r"\s*(?:@Test\b|#\[(?:tokio::)?test|\[(?:Test|Fact|Theory|TestMethod)\b)")
_HASH_COMMENTS = re.compile(r"(?i)(?:\.(?:py|rb|pl|r|jl|exs?|(?:ba|z)?sh|ps1|tf|ya?ml|toml)|file)$")
_FUNCTION = re.compile(r"(\w{1,200})\s*\(")


class Leak(NamedTuple):
    row: int
    kind: str
    value: str


class Test(NamedTuple):
    name: str
    row: int
    body: list[str]


def is_ours(name: str) -> bool:
    """Whether someone here wrote the file, as against a vendor or a generator."""
    return not _NOT_OURS.search(name)


def is_test(name: str) -> bool:
    return bool(_TEST.search(name))


def is_prose(name: str) -> bool:
    return bool(_PROSE.search(name))


def is_code(edit: Edit) -> bool:
    return bool(_CODE.search(edit.change.name)) or (bool(edit.rows) and edit.rows[0].startswith("#!"))


def without_comment(name: str, row: str) -> str:
    """Return the row without a comment that follows its code."""
    code = row.strip().partition(" # " if _HASH_COMMENTS.search(name) else " // ")[0]
    in_string = any(code.count(mark) % 2 for mark in "\"'`")
    return row.strip() if in_string else code.rstrip()


def leaks(edit: Edit) -> Iterator[Leak]:
    added = set(edit.added)
    # A replaced key keeps its first and last line, and only they say what the rows between them are.
    whole = any("PRIVATE KEY" in row for row in edit.rows)
    indexes = range(len(edit.rows)) if whole else edit.added
    text = "\n".join(edit.rows[index] for index in indexes)
    ends = list(accumulate(len(edit.rows[index]) + 1 for index in indexes))
    for secret in secrets.find(text):
        span = indexes[bisect.bisect(ends, secret.start) : bisect.bisect(ends, secret.end - 1) + 1]
        if not added.isdisjoint(span):
            yield Leak(span[0], secret.kind, text[secret.start : secret.end])


def conflict_markers(edit: Edit, added: list[int]) -> list[int]:
    # A row of equals signs also underlines a heading, and a manual may show a conflict in a code block.
    found = [index for index in added if re.match(r"(?:<{7}|>{7})(?: \S|$)", edit.rows[index])]
    if found and is_prose(edit.change.name):
        fences = list(accumulate(row.startswith("```") for row in edit.rows))
        return [index for index in found if fences[index] % 2 == 0]
    return found


def todo_in(row: str) -> str | None:
    """Return TODO or FIXME, if the row has such a comment."""
    match = ("TODO" in row or "FIXME" in row) and (_TODO.search(row[:500]) or _LATE_TODO.search(row[:500]))
    if not match:
        return None
    opening = row[: match.start()]
    return None if opening.count('"') % 2 or opening.count("`") % 2 or opening[-1:] == "'" else match[1]


def skips(edit: Edit, added: list[int]) -> Iterator[tuple[int, str]]:
    """Yield each row that switches a test off whatever the platform, with that test's name."""
    rows = edit.rows
    for index in added:
        if _SKIP.match(rows[index]):
            near = rows[index : index + 6]
        elif _SKIP_CALL.match(rows[index]) and not re.match(r"\s*(?:if|el|except|\} else)", rows[index - 1]):
            near = rows[max(index - 30, 0) : index][::-1]
        else:
            continue
        yield index, next((match[1] or match[2] for row in near if (match := _TEST_NAME.match(row))), "")


def tests_in(rows: list[str]) -> Iterator[Test]:
    starts: dict[int, str] = {}
    marked = False
    for index, row in enumerate(rows):
        if match := _TEST_NAME.match(row):
            starts[index], marked = match[1] or match[2], False
        elif _TEST_MARK.match(row):
            marked = True
        elif marked and row.lstrip()[:1].isalpha() and (match := _FUNCTION.search(row[:300])):
            starts[index], marked = match[1], False
    for start, end in pairwise([*starts, len(rows)]):
        yield Test(
            starts[start], start, [row.strip() for row in rows[start + 1 : end] if len(row.strip()) > 3]
        )
