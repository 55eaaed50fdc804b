"""Reads what a model said, strictly. A ValueError's message goes back to the model for its second try."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from core.models.types import Reply

Shape = TypeVar("Shape", bound=BaseModel)

VERDICTS = {"yes": 1.0, "keep": 1.0, "no": 0.0, "reject": 0.0, "fail": 0.0}
_TURNS_A_YES = re.compile(
    r"\b(but|however|(al)?though|except|unless|if|part(ial)?ly|maybe|(can)?not|no|reject|fail|unclear)\b|n['’]t"
)
_BOUND = re.compile(r"(min|max)(Length|Items|imum)|exclusiveM..imum|pattern")
# How models open and close their thinking, for servers that leave it in the text.
_THINKING_TAGS = [("<think>", "</think>"), ("[THINK]", "[/THINK]"), ("<|channel>", "<channel|>")]
# gpt-oss writes in channels, and only `final` is the answer. Some servers drop the markers between the words.
_CHANNELS = re.compile(r"<\|channel\|>|\Aanalysis(?=\S)")
_FINAL = re.compile(r"<\|channel\|>final[^{]{0,40}?<\|message\|>|assistantfinal")


def without_thinking(text: str) -> str:
    if _CHANNELS.search(text):
        _, *finals = _FINAL.split(text)
        text = re.split(r"<\|(?:end|return)\|>", finals[-1])[0] if finals else ""
    for opening, closing in _THINKING_TAGS:
        # Some templates open the tag themselves, so only its end is in the reply.
        text = text.rpartition(closing)[2].partition(opening)[0]
    return text.strip()


def was_thinking(reply: Reply) -> bool:
    return bool(reply.thinking) or without_thinking(reply.text) != reply.text.strip()


def may_be_thinking(reply: Reply) -> bool:
    """Whether it was cut off in prose, which is how thinking looks when the template opened the tag."""
    return reply.cut_off and not reply.text.lstrip().startswith(("{", "`"))


def read_json(reply: Reply, shape: type[Shape]) -> Shape:
    if reply.cut_off:
        raise ValueError("the reply was cut off: be brief")
    text = without_thinking(reply.text)
    # Under a schema, LM Studio can put the whole answer in the reasoning field.
    if not text and reply.thinking.lstrip().startswith("{"):
        text = reply.thinking
    if "{" not in text:
        raise ValueError("the reply holds no JSON object" if text else "the reply was empty")
    try:
        value, _ = json.JSONDecoder().raw_decode(text, text.index("{"))
        return shape.model_validate_json(json.dumps(value))
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"the reply is not valid JSON: {error}") from None


def read_verdict(reply: Reply) -> float:
    """Return the probability of yes. The reply must be the verdict and nothing that could turn it."""
    text = without_thinking(reply.text).lower()
    first, _, rest = text.partition("\n")
    match = re.fullmatch(r"\W*(?:(?:verdict|answer)\W+)?([a-z]+)([^\w?]*|[*]*[.,:;!] .*)", first)
    if not match or match[1] not in VERDICTS:
        raise ValueError("answer with one word, yes or no" if text else "the reply was empty")
    if VERDICTS[match[1]] and _TURNS_A_YES.search(f"{match[2]} {rest}"):
        raise ValueError("answer with one word, yes or no")
    odds = {0.0: 0.0, 1.0: 0.0}
    for token, probability in reply.odds.items():
        if (verdict := VERDICTS.get(token.strip().lower())) is not None:
            odds[verdict] += probability
    # Odds count only when the first token was the verdict itself.
    if sum(odds.values()) < 0.5 or was_thinking(reply):
        return VERDICTS[match[1]]
    return odds[1.0] / sum(odds.values())


def without_bounds(schema: Any) -> Any:
    if isinstance(schema, list):
        return [without_bounds(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: without_bounds(value)
        for key, value in schema.items()
        # A dictionary under such a name is a property.
        if isinstance(value, dict) or not _BOUND.fullmatch(key)
    }


def schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    """Return a JSON schema without references, which llama-server follows unreliably."""
    schema = shape.model_json_schema()
    definitions = schema.pop("$defs", {})

    def flatten(node: Any) -> Any:
        if isinstance(node, list):
            return [flatten(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return flatten(definitions[node["$ref"].rsplit("/", 1)[1]])
        flat = {
            key: flatten(value) for key, value in node.items() if not (key == "title" and type(value) is str)
        }
        return flat | {"additionalProperties": False} if flat.get("type") == "object" else flat

    return dict(flatten(schema))
