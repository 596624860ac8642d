import pytest

from tests.browser.extension.driver import Extension, allow_ahead
from wamp_py.native.cli import main


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extension")
    main(["build", str(folder), "--extension"])
    return folder


@pytest.fixture(scope="module")
def module_chromium(module_launch, unpacked, tmp_path_factory):
    profile = tmp_path_factory.mktemp("profile")
    allow_ahead(profile, unpacked)
    return module_launch(
        profile,
        args=[f"--disable-extensions-except={unpacked}", f"--load-extension={unpacked}"],
        ignore_default_args=["--disable-extensions"],
    )


@pytest.fixture(scope="module")
def extension(module_chromium):
    return Extension(module_chromium)
