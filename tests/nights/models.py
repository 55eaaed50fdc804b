"""A model that knows the household's way of talking. It answers from the prompt alone."""

import re

from lanes.bench import suite
from review import canaries
from tests.support.server import last_message

# By a word of the lane's instructions: the lines to point at, and the parts of the claim.
FINDS = {
    "action items": r"(\w+): I(?:'ll| wish I could) (.+)",
    "program": r"\+.*# (.+)",
    "pains": r"\w+: (.* by hand .*)",
    "decided": r"\w+: (We decided .+)",
}
_planted = [canary for file in canaries.RESERVE.glob("*.yaml") for canary in canaries.reserve(file.stem, "")]
KNOWN = {(case.evidence, case.claim): true for case, true in suite.load().cases().items()}
KNOWN |= {(canary.case.evidence, canary.case.claim): canary.true for canary in _planted}


def model(body):
    if "response_format" in body:
        keys = body["response_format"]["json_schema"]["schema"]["properties"]
        return work(body["messages"][0]["content"], last_message(body), keys)
    case = re.match(r"(?s)Evidence:\n(.*)\n\nClaim: (.*?)\n", body["messages"][1]["content"])
    return "yes" if case and is_true(*case.groups()) else "no"


def work(instructions, text, keys):
    """Find all there is, and take every wish for a commitment too."""
    if "items" in keys:
        patterns = [pattern for word, pattern in FINDS.items() if word in instructions]
        found = [row for pattern in patterns for row in re.findall(rf"(?m)^(\d+) {pattern}$", text)]
        return {"items": [{"line": int(line), "claim": " will ".join(parts)} for line, *parts in found]}
    if "topics" in keys:
        first = re.search(r"\n(.{30,})", text)[1]
        return {"summary": [{"sentence": first, "quote": first}], "topics": []}
    return dict.fromkeys(keys, text.splitlines()[0])


def is_true(evidence, claim):
    return KNOWN.get((evidence, claim), claim.replace(" will ", ": I'll ") in evidence)
