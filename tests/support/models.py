"""Scripted workers and reviewers."""

import re

from lanes.bench import suite
from lanes.runner import reconcile
from review import canaries
from tests.support.server import last_message

_NAME = r"[A-Z][\w'-]*(?: (?:and )?[A-Z][\w'-]*)*"
_OWNER = re.compile(rf"(?P<owner>{_NAME})(?::| will) (?P<task>.+)")
_DEADLINE = re.compile(r" ((?:by|before|until) .+|on \w+day|today|tomorrow|(?:this|next) week)$")


def task_fields(claim):
    """Split "Dana will send it by Friday." or "Dana: Send it by Friday" into what a worker replies."""
    owner, task, due = "", claim.rstrip("."), ""
    if named := _OWNER.fullmatch(task):
        owner, task = named["owner"], named["task"]
    if dated := _DEADLINE.search(task):
        task, due = task[: dated.start()], dated[1]
    return {"owner": owner, "task": task[:1].upper() + task[1:], "due": due}


def reconciling(body):
    """The answer that changes nothing, if this is one of the questions that reconcile findings."""
    system = body["messages"][0]["content"]
    if system.startswith(reconcile.SAME.instructions):
        return {"same": False}
    if system.startswith(reconcile.CHANGE.instructions):
        return {"now": "unchanged", "owner": "", "due": ""}
    return None


def pointing_at(claims):
    """A worker that lists: `claims` maps words in a line to the claim it makes of that line.

    A dict in a claim's place is replied as it is, with `lines` filled in unless it has them.
    """

    def worker(body):
        if answer := reconciling(body):
            return answer
        text, _, question = last_message(body).rpartition("\n\n")
        kind = re.search(r'(?m)^- kind: "(\w+)"', question)

        def item(number, claim):
            if isinstance(claim, str):
                claim = task_fields(claim) if "\n- task: " in question else {"claim": claim}
            return {"lines": [int(number)], **({"kind": kind[1]} if kind else {}), **claim}

        rows = re.findall(r"(?m)^(\d+) (.*)$", text)
        return {
            "items": [item(at, claim) for at, row in rows for words, claim in claims.items() if words in row]
        }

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
