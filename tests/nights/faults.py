"""What goes wrong. Each fault lasts for a `with` block, and says how the brief must name it."""

import datetime as dt
import os
import re
import socket
from contextlib import contextmanager, suppress
from functools import partial
from unittest import mock

from tests.nights.promises import kept, nothing_is_half_written, uncommitted
from tests.support.server import completion


def at_point(house, step, number, action):
    """Act when the step reaches this point. The list that is returned holds the point from then on."""
    reached = []

    def meddle(name, point):
        if (name, point.number) == (step, number):
            print(f"  {step}: {action.__name__} at {number}, {point.kind} {point.subject[-70:]}")
            reached.append(point)
            action(house, step, point)

    house.night.meddlers.append(meddle)
    return reached


@contextmanager
def at_random_points(house, action, share=1):
    names = [step.name for step, _ in house.due_steps() if step.name != "brief"]
    for name in house.random.sample(names, round(share * len(names))):
        at_point(house, name, house.random.randrange(house.points[name] or 5), action)
    yield


@contextmanager
def again_and_again(house, action):
    """Each step is started over and over, and gets a little further each time."""
    for step, when in house.due_steps():
        house.now, number = when, 0
        while True:
            house.night.meddlers.clear()
            reached = at_point(house, step.name, number, action)
            house.night.results[step.name] = house.run(step.name, *step.flags)
            nothing_is_half_written(house)
            if not reached:
                break
            number += house.random.randint(1, 2 + house.points[step.name] // 8)
    yield


def kill(house, step, point):
    point.kill()
    if step == "brief":
        house.briefs_cut_short += 1
    else:
        house.night.named.append(rf"{step}\b.*(killed|did not run)")


def fill_disk(house, step, point):
    """It is full for the rest of this run."""
    # Not as git starts: the limit would kill it, which a full disk does not.
    point.fills_disk = point.kind != "subprocess.Popen"
    if step == "brief":
        house.briefs_cut_short += 1
    elif point.fills_disk:
        house.night.named.append(rf"{step}\b.*free space")


def start_again(house, step, _):
    second = house.run(step, meddled=False)
    assert (second.code, second.json["summary"]) == (75, "Another run of this step is still going.")
    house.night.named.append(rf"{step}\b.*second run")


def kills(house):
    return at_random_points(house, kill)


def kills_again_and_again(house):
    return again_and_again(house, kill)


def disk_fills(house):
    return at_random_points(house, fill_disk, share=0.5)


def disk_fills_again_and_again(house):
    return again_and_again(house, fill_disk)


def two_at_once(house):
    return at_random_points(house, start_again)


@contextmanager
def brief_killed(house):
    number = house.random.randrange(house.points["brief"])
    reached = at_point(house, "brief", number, kill)
    yield
    # It is on record from its third point on. Before that it has only not run yet.
    if reached and number > 1:
        house.night.named.append(r"brief\b.*killed")
    house.night.meddlers.clear()
    house.catch_up(9, 12)


@contextmanager
def disk_full(house):
    house.night.meddlers.append(lambda _, point: setattr(point, "fills_disk", True))
    house.night.named.append("free space")
    yield


@contextmanager
def step_overruns(house):
    """Ingest is still waiting for its model when the rest of the night comes due."""

    def go_on(name, point):
        if (name, point.kind) == ("ingest", "socket.connect") and "brief" not in house.night.results:
            house.now += dt.timedelta(minutes=1)
            house.cron()

    house.night.meddlers.append(go_on)
    house.night.named.append(r"ingest\b.*Still running")
    yield


@contextmanager
def _model_goes_wrong(house, named, response, *, max_wait=300):
    """After a few good answers, the worker or the reviewer gives only this response."""
    name = house.random.choice(["big", "judge"])
    script, settings = house.server.script, house.home.settings["models"][name]
    well = script[name]
    good_answers = iter(range(house.random.randrange(2 if name == "big" else 12)))
    benched_first = house.random.random() < 0.7

    def says(body):
        is_well = (benched_first and "bench" not in house.night.results) or next(good_answers, -1) >= 0
        return well(body) if is_well else response

    print(f"  {name} goes wrong {'after' if benched_first else 'in'} the bench")
    house.night.named.append(f"{named}|{name}.*(become worse|verdicts were voided)")
    with mock.patch.dict(script, {name: says}), mock.patch.dict(settings, timeout=max_wait):
        house.home.configure()
        yield
    house.home.configure()


def _trickle(handler, chunk, pause):
    handler.send_response(200)
    handler.end_headers()
    with suppress(OSError):
        while not handler.server.owner.stopping.wait(pause):
            handler.wfile.write(chunk)


def model_hangs(house):
    return _model_goes_wrong(house, "did not answer", lambda handler: handler.rfile.read(1), max_wait=0.5)


def model_drips(house):
    return _model_goes_wrong(house, "did not answer", partial(_trickle, chunk=b" ", pause=0.1), max_wait=0.5)


def model_floods(house):
    return _model_goes_wrong(house, "does not stop", partial(_trickle, chunk=b"again " * 20_000, pause=0))


def model_loops(house):
    reply = completion('{"items":[' + '{"lines":[1],"task":"again"},' * 50, finish="length")
    return _model_goes_wrong(house, "no usable reply", lambda handler: handler.send_json(reply))


def model_talks_junk(house):
    junk = house.random.choice(["", "All clear!", '{"items": "none"}', "\0�}{"])
    return _model_goes_wrong(house, "no usable reply", junk)


def model_dies(house):
    return _model_goes_wrong(house, "broke", lambda handler: handler.connection.shutdown(socket.SHUT_RDWR))


@contextmanager
def reviewer_approves_all(house):
    house.night.named.append("judge.*no longer review")
    with mock.patch.dict(house.server.script, judge="yes"):
        yield


@contextmanager
def models_turn_remote(house):
    listing = {"data": [{"id": name, "remote_host": house.elsewhere.url} for name in house.server.script]}
    house.night.named.append("may run on another machine")
    before = len(house.server.prompts)
    with mock.patch.dict(house.server.pages, {"/v1/models": listing}):
        yield
    assert house.server.prompts[before:] == []


@contextmanager
def mail_down(house):
    house.night.named.append("not mailed")
    house.night.mail_works = False
    with mock.patch.object(house.mailbox, "answer", "421 Service not available"):
        yield


@contextmanager
def git_locked(house):
    lock = house.home.write("vault/.git/index.lock", "")
    house.night.named.append(r"index\.lock")
    yield
    lock.unlink()


@contextmanager
def notes_edited(house):
    """The person saves a note at the last instant before a new version takes its place."""
    edited = set()

    def edit(_, point):
        note = house.home.root / point.subject
        if point.kind == "os.rename" and note.suffix == ".md" and note.exists() and note not in edited:
            edited.add(note)
            house.type_into(note)
            house.night.named.append(rf"edited {re.escape(note.stem)}")

    house.night.meddlers.append(lambda name, point: name == "brief" or edit(name, point))
    yield
    assert house.queue in edited


@contextmanager
def vault_unmounted(house):
    """It drops out at some point of the night, and may leave its mount point behind."""
    vault, away = house.home.vault, house.home.root / "unmounted"

    def unmount(*_):
        vault.rename(away)
        if house.random.random() < 0.5:
            vault.mkdir()

    step = house.random.choice(["bench", "garden", "lane action-items", "review", "ingest", "autocommit"])
    at_point(house, step, house.random.randrange(house.points[step] // 2), unmount)
    house.night.named.append(r"Vault.*Is it mounted\?")
    yield
    # This fails if anything was written to the bare mount point.
    away.replace(vault)


@contextmanager
def queue_note_stale(house):
    """After the review, a sync program puts back the evening's copy."""
    evening, replaced = house.queue.read_bytes(), []

    def put_back(*_):
        replaced.append(house.queue.read_text())
        house.queue.write_bytes(evening)

    at_point(house, "bookmarks", 0, put_back)
    yield
    listed = {task for task in house.tasks if task in replaced[0]}
    assert [task for task in listed if task not in evening.decode()], "the copy lacked nothing"
    assert [task for task in listed if task not in house.queue.read_text()] == []


@contextmanager
def queue_note_reformatted(house):
    """A plug-in rewrites or drops each id, and changes the headings' case and the line ends."""
    text = re.sub(
        r" 🆔 (\w+)", lambda found: house.random.choice([f"  [id:: {found[1]}]", ""]), house.queue.read_text()
    )
    assert text != house.queue.read_text()
    house.queue.write_text(re.sub(r"(?m)^## .*", lambda heading: heading[0].title(), text), newline="\r\n")
    yield


@contextmanager
def source_moved(house):
    """The latest meeting is filed away under another name, after the lanes and before the review."""
    old = max(name for name in house.files if name.endswith("Sync.txt"))
    new = old.replace("Meetings/", "Meetings/Filed/").replace("Sync", "Weekly")

    def file_away(*_):
        os.renames(house.home.root / old, house.home.root / new)
        house.files[new] = house.files.pop(old)

    at_point(house, "filter", 0, file_away)
    yield
    assert house.home.query("SELECT 1 FROM queue WHERE path = ?", str(house.home.root / new))


@contextmanager
def source_folder_empty(house):
    """One source folder of two is on a disk that is not mounted tonight."""
    folder, away = house.home.vault / "Standups", house.home.root / "unmounted standups"
    folder.rename(away)
    folder.mkdir()
    house.night.named.append("Standups is now empty")
    yield
    away.replace(folder)


@contextmanager
def database_lost(house):
    house.kept_before_loss += kept(house)
    house.uncommitted_at_loss |= uncommitted(house)
    for file in house.home.state.glob("state.db*"):
        file.unlink()
    house.night.named.append(r"state\.db is new")
    yield


@contextmanager
def clock_wrong(house):
    """In the evening the clock is weeks ahead, for as long as it takes to catch up."""
    tonight = house.now
    house.now += dt.timedelta(days=40)
    house.catch_up(19, 12)
    house.now = tonight
    house.night.named.append("clock went back")
    yield


@contextmanager
def _asleep(house, nights):
    for _ in range(nights):
        house.live_a_day()
    house.night.named.append(f"No step ran on {nights} nights")
    # It wakes before the night's first step, or after its last.
    if house.random.random() < 0.5:
        house.catch_up(10, 12)
    yield


def three_nights_asleep(house):
    return _asleep(house, 3)


def three_weeks_asleep(house):
    return _asleep(house, 21)
