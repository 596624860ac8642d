import re

import pytest

from tests.codex.engine.support import Client, Refusal


@pytest.fixture
def client():
    return Client()


@pytest.fixture
def table(client):
    """A client whose table has the one key `pk`."""
    return client.create()


@pytest.fixture
def refused():
    """`with refused(text):` expects an error whose type and message hold that text."""
    return lambda text: pytest.raises(Refusal, match=re.escape(text))
