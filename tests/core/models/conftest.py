import contextlib

import pytest
from pydantic import BaseModel

from core.models.types import Prompt


class Count(BaseModel):
    number: int


@pytest.fixture
def router(home):
    """Return a function that opens a new run over the given models, and returns its router."""
    with contextlib.ExitStack() as stack:

        def open_router(budget=30, **models):
            stack.close()
            home.configure(models=models)
            return stack.enter_context(home.open_run(budget=budget)).router

        yield open_router


@pytest.fixture
def ask(router):
    """Return a function that asks one model for a number, and returns that or the error."""

    def ask(model, text="How many?", budget=30):
        (answer,) = router(budget, m=model).model("m").ask([Prompt("Count.", text)], Count)
        return answer.number if isinstance(answer, Count) else answer

    return ask


@pytest.fixture
def shape():
    return Count
