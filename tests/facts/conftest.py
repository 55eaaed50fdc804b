import time

import pytest


@pytest.fixture
def in_california(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "PST8PDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()
