"""URL MODEL MAX_TOKENS CHUNK TASK FILE...: print LangExtract's action items in each file, as JSON."""

import json
import sys
from pathlib import Path

import langextract as lx

url, model, max_tokens, chunk, task, *files = sys.argv[1:]
attributes = {"owner": "Per", "task": "Order the tulip bulbs"}
example = lx.data.ExampleData(
    "Ida: I repainted the gate already.\nIda: Could you order the tulip bulbs?\nPer: Sure, by Monday.\n"
    "Per: A pond would be nice one day.",
    [lx.data.Extraction("action_item", "order the tulip bulbs", attributes=attributes)],
)
connection = {"api_key": "none", "base_url": f"{url}/v1", "max_output_tokens": int(max_tokens)}
documents = lx.extract(
    [lx.data.Document(Path(file).read_text(encoding="utf-8"), document_id=file) for file in files],
    prompt_description=(
        f"{task} Use the exact words of the text, in order of appearance. "
        "Give each its owner, and the task as one sentence that names its subject and stands alone."
    ),
    examples=[example],
    config=lx.factory.ModelConfig(model, "openai", connection | {"temperature": 0}),
    max_char_buffer=int(chunk),
    show_progress=False,
)
found = {
    Path(document.document_id).stem: [
        {
            "task": str((each.attributes or {}).get("task") or each.extraction_text),
            "owner": str((each.attributes or {}).get("owner") or ""),
            "characters": each.char_interval and [each.char_interval.start_pos, each.char_interval.end_pos],
        }
        for each in document.extractions or []
    ]
    for document in documents
}
print(json.dumps(found))
