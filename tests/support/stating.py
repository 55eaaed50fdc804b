"""A scripted ranker, and a small worker that is asked about the lines that it proposes."""

from collections import defaultdict

from core.models.router import Router
from tests.support.models import reconciling, use_pair
from tests.support.server import last_message


def use_small_worker(home, server, monkeypatch, said, **settings):
    """`said` maps words in a line to the `kind` that it is ranked as, and the `claim` that it gets."""

    def rank_lines(_, source, unread):
        ranks = {index: defaultdict(float) for index in unread}
        for index in unread:
            ranks[index] |= {
                each["kind"]: 0.9 for words, each in said.items() if words in source.lines[index].text
            }
        return ranks

    def worker(body):
        line = last_message(body).rpartition("The line: ")[2]
        items = [{"claim": each["claim"]} for words, each in said.items() if words in line]
        return reconciling(body) or {"items": items}

    monkeypatch.setattr(Router, "ranker", object())
    monkeypatch.setattr("lanes.runner.extract.rank_lines", rank_lines)
    use_pair(home, server, monkeypatch, {}, **settings)
    home.settings["models"]["big"] = server.model("big", worker, grade="small")
    home.configure()
