"""Picks the first live, qualified model of a role."""

import logging
import re
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property

from filelock import Timeout

from core import state
from core.config.models import BUILTIN_JUDGE, ModelConfig, Role
from core.models.builtin import folder_of, is_installed, open_builtin
from core.models.builtin_judge import BuiltinJudge
from core.models.caller import Caller
from core.models.grades import Grade, grade_of
from core.models.model import Model
from core.models.replies import Shape
from core.models.types import HIDDEN, About, Backend, ModelError, ModelUnavailable, Prompt, name_mark

log = logging.getLogger("nightlanes.models")


def connect(config: ModelConfig, seconds: float) -> Backend:
    """Find out what a configured model is, without sending a prompt. Raises ModelUnavailable."""
    if re.search(r"[:-]cloud$", config.name or "", re.IGNORECASE):
        raise ModelUnavailable(f"refused: `{config.name}` is a cloud model")
    try:
        backend = open_builtin(config) if config.builtin else _connect_server(config, seconds)
    except (LookupError, TypeError, AttributeError, ValueError, OSError) as error:
        raise ModelUnavailable(f"{config.url or config.builtin} describes itself oddly: {error!r}") from None
    if config.identity:
        about = backend.about
        identity = config.identity if HIDDEN in about.marks else about.identity
        marks = about.marks - {HIDDEN} | {name_mark(config.identity)}
        backend.about = replace(about, identity=identity, marks=marks)
    return backend


def _connect_server(config: ModelConfig, seconds: float) -> Backend:
    from core.models import http, ollama, openai

    server = http.Server(config, seconds)
    installed = ollama.installed(server)
    return openai.OpenAI(server, config) if installed is None else ollama.Ollama(server, config, installed)


def models_at(url: str, seconds: float) -> list[ModelConfig]:
    """Return the models that a server can be asked for without a download. Raises ModelUnavailable."""
    from core.models import http, ollama, openai

    server = http.Server(ModelConfig(url=url), seconds)
    try:
        if (installed := ollama.installed(server)) is not None:
            return [ModelConfig(url=url, name=str(model["name"])) for model in installed]
        listing = openai.listed(server)
        names = [str(model["id"]) for model in listing or []]
        if listing is not None and openai.is_mlx(server, listing):
            # Any name would replace the model that it was started with. Only a folder can be known as that.
            folder = next((name.rpartition("/")[2] for name in names if name.startswith("/")), None)
            return [ModelConfig(url=url, identity=folder)]
        return [ModelConfig(url=url, name=name) for name in names]
    except (LookupError, TypeError, AttributeError):
        # Some other program has the port.
        return []


def unfit(about: About, grade: Grade, role: Role) -> str:
    """Say why a live model may not hold a role; empty if it may."""
    if role == "reviewer":
        return "" if grade.reviews else "the bench found that it cannot tell true from false"
    if not about.chats:
        return "it can only judge"
    if grade.worker == "demoted" and role != "narrator":
        return "the bench demoted it as a worker"
    return ""


def none_available(role: Role) -> str:
    return f"No {role} is available"


class Router:
    """One a run, so a model that was down is tried again by the next."""

    def __init__(self, run: Caller) -> None:
        self._run = run
        self._turn = state.lock(run.config.state, "models")
        self._known: dict[str, Model | ModelUnavailable] = {}
        self._engines = ExitStack()

    def model(self, name: str) -> Model:
        """Return a configured model whatever its grade. Raises ModelUnavailable."""
        if name not in self._known:
            try:
                self.wait_for_turn()
                self._known[name] = self._open(name)
            except ModelUnavailable as error:
                log.warning("%s: %s", name, error)
                self._known[name] = error
        known = self._known[name]
        if isinstance(known, ModelUnavailable):
            raise known
        if known.down:
            raise ModelUnavailable(known.down)
        return known

    def live(self, role: Role, lane: str = "") -> Iterator[Model]:
        """Yield the models that are up and may hold the role, in the user's order."""
        for name in self._run.config.models_for(role, lane):
            if not self._unfit(name, role):
                yield self.model(name)

    def pick(self, role: Role, lane: str = "") -> Model:
        for model in self.live(role, lane):
            return model
        raise ModelUnavailable(
            f"{none_available(role)} ({'; '.join(self.why_not(role, lane)) or 'none is listed'})"
        )

    def why_not(self, role: Role, lane: str = "") -> list[str]:
        names = self._run.config.models_for(role, lane)
        return [f"{name}: {why}" for name in names if (why := self._unfit(name, role))]

    def ask(self, role: Role, prompt: Prompt, shape: type[Shape]) -> tuple[Model, Shape]:
        """Ask one thing, passing over models that go down. Return who answered what, or raise ModelError."""
        while True:
            model = self.pick(role)
            (answer,) = model.ask([prompt], shape)
            if not isinstance(answer, ModelError):
                return model, answer
            if not isinstance(answer, ModelUnavailable):
                raise answer

    @cached_property
    def ranker(self) -> BuiltinJudge | None:
        """The line ranker, if its runtime and weights are on this machine."""
        folder = folder_of(BUILTIN_JUDGE) if is_installed() else None
        return BuiltinJudge(BUILTIN_JUDGE, folder) if folder else None

    def close(self) -> None:
        self._known.clear()
        self.__dict__.pop("ranker", None)
        # Before the turn passes, so that the next step has the memory.
        self._engines.close()
        self._turn.release(force=True)

    def _open(self, name: str) -> Model:
        config = self._run.config.models[name]
        backend = connect(config, self._run.seconds_left())
        if close := getattr(backend, "close", None):
            self._engines.callback(close)
        grade = grade_of(self._run.db, backend.about.identity)
        return Model(self._run, name, backend, replace(grade, worker=config.grade or grade.worker))

    def _unfit(self, name: str, role: Role) -> str:
        try:
            model = self.model(name)
        except ModelUnavailable as error:
            return str(error)
        return unfit(model.about, model.grade, role)

    def wait_for_turn(self) -> None:
        if self._turn.is_locked:
            return
        start = time.monotonic()
        try:
            self._turn.acquire(timeout=0 if self._known else self._run.step.max_wait, poll_interval=0.5)
        except Timeout:
            raise ModelUnavailable("another step is using the models") from None
        # The budget is for working, so that a step behind a slow one does not starve.
        self._run.deadline += time.monotonic() - start
