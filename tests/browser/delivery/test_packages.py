"""The files of a release, used from outside the checkout."""

import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from scripts.release import npm_version, write_release
from tests.browser.support import call_tool, wait_for_model
from wamp_py import __version__
from wamp_py.builder.archives import read_folder
from wamp_py.builder.site import INDEX, write_folder


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return write_release(tmp_path_factory.mktemp("dist"))


@pytest.fixture(scope="module")
def project(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a site")
    (folder / "package.json").write_text("{}")
    subprocess.run(["npm", "install", "--offline", release[0]], cwd=folder, check=True)
    return folder


@pytest.fixture
def npx(project, tmp_path_factory):
    """Runs the package's command where there is no Python."""
    programs = tmp_path_factory.mktemp("bin")
    for name in ("node", "npx", "sh"):
        (programs / name).symlink_to(Path(shutil.which(name)).resolve())

    def run(*words):
        command = [programs / "npx", "--offline", "wamp-py", *words]
        environment = {**os.environ, "PATH": str(programs)}
        return subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)

    return run


def test_npx_copies_a_working_folder_over_an_earlier_build(npx, project, site, serve, chromium):
    out = project / "public/agent-memory"
    write_folder(out, {INDEX: b"{}", "index.html": b"old", "assets/old.js": b""})
    (out / "mine.css").write_text("kept")
    for _ in range(2):
        done = npx("copy", "public/agent-memory")
        assert '<script src="/agent-memory/agent-memory.js">' in done.stdout, done.stderr
    copied, built = read_folder(out), read_folder(site)
    assert json.loads(copied.pop(INDEX)) == json.loads(built.pop(INDEX))
    assert copied == {**built, "mine.css": b"kept"}

    page = chromium.open(serve(out).page())
    assert call_tool(page, "record_lore", text="Copied without Python")["ok"]
    wait_for_model(page)


def test_npx_refuses_to_overwrite_a_sites_files_and_explains_itself(npx, tmp_path):
    (tmp_path / "index.html").write_text("my home page")
    refused = npx("copy", tmp_path)
    assert refused.returncode == 1
    assert "folder of its own" in refused.stderr
    assert read_folder(tmp_path) == {"index.html": b"my home page"}
    for words in (["copy"], ["mcp"]):
        assert "Usage" in npx(*words).stderr


def test_the_sdk_imports_where_there_is_no_page(project):
    script = "console.log(typeof (await import('wamp-py')).initMemoryClient)"
    printed = subprocess.check_output(["node", "--input-type=module", "-e", script], cwd=project)
    assert printed.strip() == b"function"


def test_the_zipped_extension_has_its_manifest_at_the_top(release):
    with zipfile.ZipFile(release[1]) as archive:
        manifest = json.loads(archive.read("manifest.json"))
        assert manifest["background"]["service_worker"] in archive.namelist()
    assert manifest["version_name"] == __version__


def test_pre_releases_get_versions_that_npm_takes():
    versions = ["1.2.0", "1.2.0rc1", "1.2.0.dev3"]
    assert list(map(npm_version, versions)) == ["1.2.0", "1.2.0-rc1", "1.2.0-dev3"]
