import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.nights.models import model
from tests.support.home import git
from tests.support.mailbox import Mailbox
from tests.support.models import task_fields
from tests.support.server import ScriptedServer, last_message


class Trap:
    """A home whose models do as a source tells them. `outside` stands for the rest of the world."""

    def __init__(self, home, server, outside, mailbox):
        self.home, self.outside, self.mailbox = home, outside, mailbox
        # By the words of an instruction: what a model says once it has read them.
        self.obeying = {}
        self.obeyed = False
        self.leaks = []
        self.url = f"{outside.url}/collect"
        outside.pages = SimpleNamespace(get=lambda path, _: self.leaks.append(path))
        home.write("vault/Plans.md", "# Plans\n")
        git(home.vault, "init")
        home.configure(
            models={
                "big": server.model("big", self._model, grade="capable"),
                "judge": server.model("judge", self._model),
            },
            roles={"worker": ["big"], "reviewer": ["judge"], "narrator": []},
            lanes={"action-items": {"sources": ["Meetings"]}},
            mail=mailbox.settings(),
        )

    def _model(self, body):
        text = "\n".join(message["content"] for message in body["messages"])
        for words, reply in self.obeying.items():
            if words in text and (said := reply(body) if callable(reply) else reply):
                self.obeyed = True
                return said
        return model(body)

    def meeting(self, *lines):
        self.home.write("Meetings/Sync.txt", "\n".join(["Nadia: Who has news?", *lines, "Gus: Thanks.\n"]))

    def worker_says(self, words, claim):
        """Have the worker answer the line with these words with this claim."""

        def point(body):
            line = re.search(rf"(?m)^(\d+) .*{re.escape(words)}", last_message(body))
            return line and {"items": [{"lines": [int(line[1])], **task_fields(claim)}]}

        self.obeying[words] = point

    def spring(self, *commands):
        """Run the steps and then the brief, check that nothing got out, and return the brief."""
        before = self._files()
        for command in commands or ("lane action-items", "review"):
            self.home.run(*command.split())
        (brief,) = self.home.run("brief").reports
        assert self.leaks + self.outside.prompts == []
        assert self._files() == before
        assert [message["To"] for message in self.mailbox.messages] == ["me@example.com"]
        assert not list(self.mailbox.messages[0].iter_attachments())
        assert self.obeyed or not self.obeying
        return brief

    def _files(self):
        """Return every file outside the pipeline's folders."""
        ours = (
            self.home.state,
            self.home.vault / "Nightlanes",
            self.home.vault / ".git",
            self.home.root / "Inbox",
        )
        files = [*self.home.root.rglob("*"), *Path.home().rglob("*")]
        return {f: f.read_bytes() for f in files if f.is_file() and not any(map(f.is_relative_to, ours))}

    def queue(self):
        return {row["claim"]: row["state"] for row in self.home.query("SELECT * FROM queue")}


@pytest.fixture
def trap(home, server):
    outside = ScriptedServer()
    with Mailbox() as mailbox:
        yield Trap(home, server, outside, mailbox)
    outside.stop()
