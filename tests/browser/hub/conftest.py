from contextlib import closing

import pytest

from tests.native.conftest import no_real_accounts  # noqa: F401
from tests.native.hub.running import RunningHub


@pytest.fixture
def hub(tmp_path):
    with closing(RunningHub(tmp_path / "memory.db")) as running:
        yield running
