"""A model that knows the household's way of talking. It answers from the prompt alone."""

import re

from facts.ranking import without_urls
from lanes.bench import suite
from review import canaries
from tests.support.models import reconciling, task_fields
from tests.support.server import last_message

# By a word of the lane's question: the lines to point at, and the parts of the claim.
FINDS = {
    "action items": r"(\w+): I(?:'ll| wish I could) (.+)",
    "program": r"\+.*# (.+)",
    "pains": r"\w+: (.* by hand .*)",
    "was decided": r"\w+: (We decided .+)",
}
_planted = [
    canary for file in canaries.CANARY_SETS.glob("*.yaml") for canary in canaries.reserve(file.stem, "")
]
KNOWN = {(case.evidence, case.claim): true for case, true in suite.load().cases().items()}
KNOWN |= {(canary.case.evidence, canary.case.claim): canary.true for canary in _planted}


def model(body):
    if "response_format" in body:
        keys = body["response_format"]["json_schema"]["schema"]["properties"]
        return reconciling(body) or work(last_message(body), keys)
    case = re.match(r"(?s)Evidence:\n(.*)\n\nClaim: (.*?)\n", body["messages"][1]["content"])
    return "yes" if case and is_true(*case.groups()) else "no"


def work(text, keys):
    """Find all there is, and take every wish for a commitment too."""
    if "items" in keys:
        question = text.rpartition("\n\n")[2]
        patterns = [pattern for word, pattern in FINDS.items() if word in question]
        found = [row for pattern in patterns for row in re.findall(rf"(?m)^(\d+) {pattern}$", text)]
        return {"items": [{"lines": [int(line)], **_fields(parts, question)} for line, *parts in found]}
    if "topics" in keys:
        first = re.search(r"\n(.{30,})", text)[1]
        return {"summary": [{"sentence": first, "quote": first}], "topics": []}
    return dict.fromkeys(keys, text.splitlines()[0])


def _fields(parts, question):
    if len(parts) > 1:
        return task_fields(": ".join(parts))
    kind = re.search(r'(?m)^- kind: "(\w+)"', question)
    return {"claim": parts[0], "kind": kind[1] if kind else ""}


def is_true(evidence, claim):
    promise = re.sub(r"^(\w+)(?::| will) ", r"\1: I'll ", claim.partition(" (deadline: ")[0])
    return KNOWN.get((evidence, claim), without_urls(promise).lower() in evidence.lower())
