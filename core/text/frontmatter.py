"""The YAML or TOML properties at the top of a Markdown note."""

import re
from functools import cache
from typing import Any, NamedTuple

MAX_CHARACTERS = 100_000
MAX_DEPTH = 30
MAX_VALUES = 50_000

_LINE_END = re.compile(r"\r\n|\r|\n")
_OPENING = re.compile(r"\ufeff?---[ \t]*(?:\r\n|\r|\n)")
_CLOSING = re.compile(r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n|\r|\n|\Z)")
_TOML = re.compile(r"(?s)\ufeff?\+\+\+[ \t]*(?:\r\n|\r|\n)(.*?)(?<=[\r\n])\+\+\+[ \t]*(?:\r\n|\r|\n|\Z)")


class Split(NamedTuple):
    properties: dict[str, Any]
    body: str
    first_body_line: int
    error: str | None


def split(text: str) -> Split:
    """Part a note into properties and body. Properties that cannot be read are empty, with an error.

    Text between two rules that is no mapping at all is somebody's prose, and stays in the body.
    """
    if toml := _TOML.match(text):
        return _split_toml(text, toml)
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    if not opening or not closing:
        return Split({}, text, 1, None)
    body = text[closing.end() :]
    first_body_line = len(_LINE_END.findall(text, 0, closing.start())) + 2
    try:
        loaded = _load(text[opening.end() : closing.start()])
    except ValueError as error:
        return Split({}, body, first_body_line, str(error))
    if not isinstance(loaded, dict | None):
        return Split({}, text, 1, "the properties are not `name: value` lines")
    properties = {str(name): value for name, value in (loaded or {}).items()}
    return Split(properties, body, first_body_line, None)


def _split_toml(text: str, block: re.Match[str]) -> Split:
    import tomllib

    body, first_body_line = text[block.end() :], len(_LINE_END.findall(block[1])) + 3
    if len(block[1]) > MAX_CHARACTERS:
        return Split(
            {}, body, first_body_line, f"the properties are longer than {MAX_CHARACTERS:,} characters"
        )
    try:
        return Split(tomllib.loads(_LINE_END.sub("\n", block[1])), body, first_body_line, None)
    except (ValueError, RecursionError) as error:
        return Split({}, text, 1, f"the properties are not valid TOML: {error}")


def _load(block: str) -> object:
    import yaml

    if len(block) > MAX_CHARACTERS:
        raise ValueError(f"the properties are longer than {MAX_CHARACTERS:,} characters")
    loader = _loader()
    try:
        # Each level of nesting needs one of these marks, so most notes are spared a second parse.
        if "*" in block or sum(map(block.count, "[{-:?")) > MAX_DEPTH:
            _check_size(yaml.parse(block, loader))
        return yaml.load(block, loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 2 if error.problem_mark else 1
        raise ValueError(f"line {line}: the properties are not valid YAML: {error.problem}") from error
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, TypeError, OverflowError) as error:
        # PyYAML lets plain errors out for values such as `!!float much`.
        raise ValueError(f"the properties cannot be read: {str(error).splitlines()[0]}") from error


@cache
def _loader() -> Any:
    """Obsidian reads YAML 1.2: `no`, `12:30`, `=` and `2027-02-30` are text, and `{{date}}` is valid."""
    import yaml

    def unless_odd(construct: Any, usual: str) -> Any:
        def value_of(loader: Any, node: Any) -> Any:
            try:
                return construct(loader, node) if re.fullmatch(usual, node.value) else node.value
            except ValueError:
                return node.value

        return value_of

    def mapping_of(loader: Any, node: Any) -> Any:
        is_placeholder = any(not isinstance(key, yaml.ScalarNode) for key, _ in node.value)
        return "" if is_placeholder else loader.construct_mapping(node, deep=True)

    loader: Any = type("Loader", (getattr(yaml, "CSafeLoader", yaml.SafeLoader),), {})
    tag = "tag:yaml.org,2002:"
    for name, usual in {"bool": "(?i)true|false", "int": "[^:]+", "timestamp": ".+"}.items():
        loader.add_constructor(tag + name, unless_odd(loader.yaml_constructors[tag + name], usual))
    loader.add_constructor(f"{tag}value", loader.construct_yaml_str)
    loader.add_constructor(f"{tag}map", mapping_of)
    return loader


def _check_size(events: Any) -> None:
    """Refuse deep nesting, which crashes the C loader, and aliases that multiply."""
    import yaml

    values = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
            # Until it is closed, an alias to it would be endless.
            sizes[event.anchor] = MAX_VALUES
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = values - before
        elif isinstance(event, yaml.AliasEvent):
            values += sizes.get(event.anchor, 0)
        values += 1
        if len(opened) > MAX_DEPTH:
            raise ValueError(f"they are nested more than {MAX_DEPTH} deep")
        if values > MAX_VALUES:
            raise ValueError(f"they expand to more than {MAX_VALUES:,} values")
