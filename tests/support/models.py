"""Scripted workers and reviewers."""

import re

from lanes.bench import suite
from review import canaries
from tests.support.server import last_message


def pointing_at(claims):
    """A capable worker: `claims` maps words in a line to the claim it makes of that line."""

    def worker(body):
        rows = re.findall(r"(?m)^(\d+) (.*)$", last_message(body))
        found = [(number, claim) for number, row in rows for words, claim in claims.items() if words in row]
        return {"items": [{"line": int(number), "claim": claim} for number, claim in found]}

    return worker


def honest_reviewer(monkeypatch, says=lambda prompt: "yes"):
    """A reviewer that knows the truth of every canary and bench case, and answers findings with `says`."""
    planted = []
    plant = canaries.plant

    def watched(findings, rng):
        planted[:] = plant(findings, rng)
        return list(planted)

    monkeypatch.setattr(canaries, "plant", watched)

    def reviewer(body):
        prompt = body["messages"][1]["content"]
        for canary in [*planted, *(canaries.Canary(*case) for case in suite.load().cases().items())]:
            if f"{canary.case.evidence}\n\nClaim: {canary.case.claim}\n" in prompt:
                return "yes" if canary.true else "no"
        return says(prompt)

    return reviewer


def use_pair(home, server, monkeypatch, claims, says=lambda prompt: "yes", **settings):
    """Configure a capable worker named `big` and an honest reviewer named `judge`."""
    models = {
        "big": server.model("big", pointing_at(claims), grade="capable"),
        "judge": server.model("judge", honest_reviewer(monkeypatch, says)),
    }
    home.configure(
        models=models, roles={"worker": ["big"], "reviewer": ["judge"], "narrator": []}, **settings
    )
