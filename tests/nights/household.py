"""A person's machine as days pass: their growing sources, their edits, their mailbox, and cron."""

import datetime as dt
import itertools
import os
import random
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from unittest import mock

from core.schedule import due, steps
from tests.nights import child, models
from tests.support.home import git
from tests.support.mailbox import Mailbox, body
from tests.support.server import ScriptedServer

PEOPLE = ["Dana", "Omar", "Lukas", "Priya", "Marta", "Felix", "Ingrid", "Tomas", "Yusuf", "Helena"]
CHORES = [
    "send the budget draft to the auditors",
    "book a venue for the workshop",
    "write the installation manual",
    "order spare batteries for the prototypes",
    "review the supplier contract",
    "update the test plan for the charger",
    "prepare slides about the roadmap",
    "fix the broken login page",
]
WISH = "repaint the whole warehouse"
PAIN = "The label printer keeps jamming, and I fix the labels by hand every week."
FOODS = ["Cabbage", "Barley", "Cocoa", "Radish", "Honey", "Walnut"]


@dataclass
class Night:
    """What is to happen in one night, and what did."""

    # Each is called with the step's name and every Point that it reaches.
    meddlers: list = field(default_factory=list)
    # The brief must match each.
    named: list = field(default_factory=list)
    # By step; None for one that was killed.
    results: dict = field(default_factory=dict)
    addresses: set = field(default_factory=set)
    mail_works: bool = True


@contextmanager
def household(home, server, seed=0, first_day=dt.date(2027, 3, 24)):
    """Yield a Household in a zone with daylight saving, and behind a proxy that nothing may use."""
    with ExitStack() as stack:
        elsewhere = ScriptedServer()
        stack.callback(elsewhere.stop)
        stack.callback(time.tzset)
        proxy = {"http_proxy": elsewhere.url, "all_proxy": elsewhere.url, "no_proxy": ""}
        stack.enter_context(mock.patch.dict(os.environ, proxy, TZ="CET-1CEST,M3.5.0,M10.5.0/3"))
        time.tzset()
        yield Household(home, server, elsewhere, stack.enter_context(Mailbox()), seed, first_day)


class Household:
    def __init__(self, home, server, elsewhere, mailbox, seed, first_day):
        self.home, self.server, self.elsewhere, self.mailbox = home, server, elsewhere, mailbox
        self.random = random.Random(seed)
        self.now = dt.datetime.combine(first_day, dt.time(3))
        self.night = Night()
        self.queue = home.vault / "Nightlanes" / "Queue.md"
        # Each may have come between the mail server's answer and the record of it.
        self.briefs_cut_short = 0
        # The kept claims of reports that only a lost database knew.
        self.kept_before_loss = Counter()
        # The files that were uncommitted then. Nothing shows any more that they are unedited.
        self.uncommitted_at_loss = set()
        # How many points each step reached when it last went well.
        self.points = Counter()
        # The truth, against which the promises are checked.
        self.tasks, self.ticked, self.bugs, self.articles, self.links = [], [], [], [], []
        self.decisions, self.files, self.typed = {}, {}, []
        self._unsaid = self.random.sample([*itertools.product(PEOPLE, CHORES)], len(PEOPLE) * len(CHORES))
        self._set_up()

    def _set_up(self):
        home, server = self.home, self.server
        home.configure(
            models={
                "big": server.model("big", models.model, grade="capable"),
                "judge": server.model("judge", models.model),
            },
            roles={"worker": ["big"], "reviewer": ["judge"], "narrator": ["big"]},
            lanes={
                "action-items": {"sources": ["Meetings", "vault/Standups"]},
                "codebase-sentinel": {"sources": ["app"]},
                "opportunity-miner": {"sources": ["Meetings"]},
                "knowledge-distiller": {"sources": ["Meetings"]},
                "report-qa": {},
            },
            ingest={"inbox": "Inbox"},
            bookmarks={"sources": ["bookmarks.html"]},
            mail=self.mailbox.settings(),
        )
        os.utime(home.file, (self.now.timestamp(),) * 2)
        self.save("vault/Notes/Plans.md", "# Plans\n")
        git(home.root, "init", "--bare", "remote.git")
        git(home.root, "init", "app")
        for command in ("init", "add .", "commit -m Start", "remote add origin ../remote.git"):
            git(home.vault, *command.split())

    def save(self, name, text):
        self.files[name] = text
        os.utime(self.home.write(name, text), (self.now.timestamp(),) * 2)

    def append(self, name, text):
        self.save(name, self.files.get(name, "") + text)

    def live_a_day(self):
        """Add to every source and work on the queue. Then it is the evening before the next night."""
        self.now = self.now.replace(hour=18, minute=0)
        day = self.now.date()
        self.decisions[f"We decided to close depot {day:%j} in the north."] = self.now
        talk = f"Nadia: I wish I could {WISH}.\nGus: {[*self.decisions][-1]}\nNadia: {PAIN}\n"
        self.save(f"Meetings/{day} Sync.txt", self._talk() + talk)
        self._commit_a_bug()
        self.append(f"vault/Standups/Week {day:%V}.txt", self._talk())
        self.append("vault/Notes/Plans.md", f"\nA thought of {day}, see [[Missing {day}]].\n")
        food = self.random.choice(FOODS)
        self.articles.append(f"{food} batch {day:%j}")
        story = (
            f"{food} keeps for {day.day + 1} weeks in a cool cellar. Warm rooms spoil {food.lower()} fast."
        )
        self.save(f"Inbox/{day}.md", f"# {self.articles[-1]}\n\n{story}\n")
        self.links.append(f"{self.elsewhere.url}/page/{day}")
        links = "".join(f'<DT><A HREF="{url}">Page of {url[-10:]}</A>\n' for url in self.links)
        self.save("bookmarks.html", f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n{links}</DL><p>\n")
        if self.queue.exists():
            self._tick_one()
            self.type_into(self.queue)
        self.night = Night()
        self.now += dt.timedelta(hours=9)

    def _talk(self):
        who, chore = self._unsaid.pop()
        self.tasks.append(f"{who}: {chore.capitalize()}")
        return (
            f"Nadia: Who has news about item {len(self.tasks)}?\n{who}: I'll {chore}.\nGus: Thanks a lot.\n"
        )

    def _commit_a_bug(self):
        name = f"job_{self.now:%j}"
        self.bugs.append(f"{name} runs its argument in a shell.")
        self.append("app/jobs.py", f"def {name}(argument):\n    os.system(argument)  # {self.bugs[-1]}\n\n\n")
        git(self.home.root / "app", "add", ".")
        with mock.patch.dict(os.environ, GIT_COMMITTER_DATE=self.now.isoformat()):
            git(self.home.root / "app", "commit", "-m", f"Add {name}", "--date", self.now.isoformat())

    def _tick_one(self):
        text = self.queue.read_text()
        if waiting := [task for task in self.tasks if f"- [ ] {task}" in text]:
            self.ticked.append(self.random.choice(waiting))
            self.queue.write_text(text.replace(f"- [ ] {self.ticked[-1]}", f"- [x] {self.ticked[-1]}"))

    def type_into(self, note):
        line = f"My own remark, number {len(self.typed)}."
        self.typed.append((note, line))
        with note.open("a") as stream:
            stream.write(f"\n{line}\n")

    def due_steps(self):
        """Return tonight's steps, each with its time."""
        midnight = self.now.replace(hour=0, minute=0)
        times = [
            (step, due.next_due(step.schedule, midnight.timestamp()))
            for step in steps.night(self.home.config)
        ]
        times = [(step, dt.datetime.fromtimestamp(when)) for step, when in times]
        return [(step, when) for step, when in times if when.date() == midnight.date()]

    def cron(self, until=dt.time.max):
        for step, when in self.due_steps():
            if self.now <= when and when.time() < until:
                self.now = when
                self.night.results[step.name] = self.run(step.name, *step.flags)

    def catch_up(self, hour, minute):
        self.now = self.now.replace(hour=hour, minute=minute)
        self.night.results["catch-up"] = self.run("night", "--catch-up")

    def run(self, name, *flags, meddled=True):
        reached, start = [], time.monotonic()

        def meddle(point):
            reached.append(point)
            if point.kind == "socket.connect":
                self.night.addresses.add(point.subject)
            for meddler in self.night.meddlers if meddled else ():
                meddler(name, point)

        result = child.run(self.home, [*name.split(), *flags], self.now, meddle)
        if result and result.code == 0 and not self.night.meddlers:
            self.points[name] = len(reached)
        # As in the child, where the clock went on.
        self.now += dt.timedelta(seconds=time.monotonic() - start)
        return result

    def mails(self):
        """Return the briefs of this day that have arrived."""
        return [mail for mail in self.mailbox.messages if str(self.now.date()) in mail["Subject"][:12]]

    def brief(self):
        """Return what the person reads this morning: the mail, or else the note."""
        if mails := self.mails():
            # One that a killed run left unsent arrives after its successor.
            return body(max(reversed(mails), key=lambda mail: mail["Date"].datetime))
        return (self.queue.parent / "Briefs" / f"{self.now.date()} brief.md").read_text().replace("\\", "")
