"""A server that answers at once and finds nothing. It times our own code; no quality figure comes from it."""

import json
from typing import Any

import httpx

from benchmarks.settings import Row


def config(url: str) -> Row:
    worker = {"url": url, "name": "worker", "grade": "capable", "context": 8192, "slots": 16}
    return {
        "models": {"worker": worker, "reviewer": {"url": url, "name": "reviewer"}},
        "roles": {"worker": ["worker"], "reviewer": ["reviewer"], "narrator": []},
    }


def answer(method: str, path: str, body: bytes) -> httpx.Response:
    if path == "/v1/models":
        return httpx.Response(200, json={"data": [{"id": "worker"}, {"id": "reviewer"}]})
    if path != "/v1/chat/completions":
        return httpx.Response(404, json={})
    shape = json.loads(body).get("response_format")
    return saying(json.dumps(_least(shape["json_schema"]["schema"])) if shape else "no")


def saying(text: str) -> httpx.Response:
    return httpx.Response(200, json={"choices": [{"message": {"content": text}, "finish_reason": "stop"}]})


def _least(schema: Row) -> Any:
    if "properties" in schema:
        return {name: _least(each) for name, each in schema["properties"].items()}
    return {"array": [], "string": "", "integer": 0, "boolean": False}.get(schema.get("type", ""))
