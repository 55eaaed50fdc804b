"""URL MODEL MAX_TOKENS TASK FILE...: ask once about each whole file, and print the items as JSON."""

import json
import sys
from pathlib import Path

import httpx
from pydantic import BaseModel
from pydantic_core import from_json


class Item(BaseModel):
    owner: str
    task: str
    quote: str


class Items(BaseModel):
    items: list[Item]


url, model, max_tokens, task, *files = sys.argv[1:]
request = f"""{task}
Reply {{"items":[...]}}, in the language of the text. Each item has:
- owner: who is to do it, as the text names them, "Everyone", or ""
- task: one imperative sentence that names its subject and stands alone
- quote: the one sentence of the text that says it best, copied exactly
If there is none, reply {{"items":[]}}."""
found = {}
for file in map(Path, files):
    body = {
        "model": model,
        "messages": [{"role": "user", "content": f"{file.read_text(encoding='utf-8')}\n\n{request}"}],
        "temperature": 0,
        "max_tokens": int(max_tokens),
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "items", "schema": Items.model_json_schema()},
        },
    }
    answer = httpx.post(f"{url}/v1/chat/completions", json=body, timeout=None).json()
    if "choices" not in answer:
        sys.exit(f"The server refused {file.name}. Is its context long enough? {answer}")
    # A reply that was cut off keeps its whole items.
    reply = answer["choices"][0]["message"]["content"] or "{}"
    items = from_json(reply, allow_partial=True).get("items", [])
    found[file.stem] = [item for item in items if "quote" in item]
print(json.dumps(found))
