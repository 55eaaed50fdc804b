import pytest

from tests.support.mailbox import Mailbox
from tests.support.mornings import Mornings


@pytest.fixture
def mailbox(home):
    with Mailbox() as mailbox:
        home.configure(mail=mailbox.settings())
        yield mailbox


@pytest.fixture
def mornings(home, time_machine):
    return Mornings(home, time_machine)
