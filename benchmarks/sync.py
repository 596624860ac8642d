"""What sync moves, and a first join against an import: `python -m benchmarks.sync ENTRIES`.

Each join and import has a new process or browser, and no model, since vectors are made afterwards
either way. Natively the target is a folder; Chromium reaches that folder through rclone's WebDAV.
"""

import argparse
import asyncio
import json
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.corpus import Sentences
from benchmarks.processes import worker_megabytes
from benchmarks.rows import Row, print_rows
from tests.browser.support import Chromium, StaticHost
from tests.sync.devices import Device, Shelf
from tests.sync.rclone import serving
from tests.transfer.stores import export
from wamp_py.builder.site import build_site
from wamp_py.memory.call import Call
from wamp_py.memory.values.entry import NewEntry
from wamp_py.sync.link import Target

SIZES = 10_000, 100_000
PLATFORMS = "native", "browser"
SAMPLES = 20  # edits, and erasures; the largest of each counts
EARLIER_EDITS = 300

JOIN = "(link) => wampPy.joinSync(link)"
IMPORT = """async (url) => wampPy.importFile(await (await fetch(url)).blob())"""


def measure(size, platforms=PLATFORMS, other_site=None):
    """`other_site` is another build, whose import the browser's times are then set against."""
    with TemporaryDirectory() as temporary:
        root = Path(temporary)
        link, rows = asyncio.run(_traffic(size, root))
        for platform in platforms:
            run = _in_chromium if platform == "browser" else _natively
            (join_s, join_mb), (import_s, import_mb) = run(root, link, size)
            title = f"First join at {size:,}, against an import, {platform}"
            rows.append(Row(f"{title} (s)", join_s, 1.5, import_s))
            rows.append(Row(f"{title}: peak RSS (MB)", join_mb, 1.3, import_mb))
        if other_site:
            other_s, _ = _import_on(other_site, root, size)
            for name, seconds in (("Import", import_s), ("First join", join_s)):
                title = f"{name} at {size:,}, against the other build's import (s)"
                rows.append(Row(title, seconds, 0.33, other_s))
        return rows


async def _traffic(size, root):
    """It also leaves the store in `root`, both as a target's files and as a backup."""
    shelf, sentences = Shelf(), Sentences(size)
    device = Device(shelf, "laptop")
    memory = device.memory
    for start in range(0, size, 1000):
        new = [
            NewEntry(sentences.sentence(), [f"topic {n % 40}"]) for n in range(start, start + 1000)
        ]
        await memory.entries.record_many(Call(), new)
    link = await device.sync.start(Target(str(root / "files/memory")))
    await device.round()
    (root / "backup.json").write_bytes(await export(device.app))
    for (folder, name), content in shelf.files.items():
        (path := Path(link.target.address, folder)).mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    whole = sum(map(len, shelf.files.values()))

    async def requests():
        shelf.requests.clear()
        await device.round()
        return list(shelf.requests)

    idle, edits, erasures = await requests(), [], []
    entries = (await memory.listing.page(Call(), 2 * SAMPLES)).entries
    for entry in entries[:SAMPLES]:
        await memory.entries.revise(Call(), entry.id, None, text=sentences.sentence())
        edits.append(sum(moved for verb, moved in await requests() if verb == "put"))
    for entry in entries[SAMPLES:]:
        await memory.forget.many(Call(), [entry.id])
        erasures.append(sum(moved for _, moved in await requests()))
    appended = []
    journal = (await memory.entries.record(Call(), NewEntry("Journal"))).entry
    for number in range(EARLIER_EDITS + SAMPLES):
        await memory.entries.revise(Call(), journal.id, None, append=sentences.sentence())
        if number >= EARLIER_EDITS - 1:
            appended.append(sum(moved for verb, moved in await requests() if verb == "put"))
    await device.app.close()
    return link, [
        Row(f"Requests in an idle round at {size:,}", len(idle), 1),
        Row(f"Sent for one edit at {size:,} (KB)", max(edits) / 1000, 4),
        Row(f"Sent for a line after 300 edits at {size:,} (KB)", max(appended[1:]) / 1000, 4),
        Row(f"Moved by one erasure at {size:,} (% of the target)", 100 * max(erasures) / whole, 3),
    ]


def _natively(root, link, size):
    def run(verb, argument):
        command = [
            sys.executable,
            "-m",
            "benchmarks.sync_worker",
            verb,
            root / f"{verb}.db",
            argument,
        ]
        entries, *costs = json.loads(subprocess.check_output(command))
        assert entries == size
        return costs

    return run("join", link.text()), run("import", root / "backup.json")


def _in_a_page(host, script, argument, size):
    with (
        TemporaryDirectory() as profile,
        sync_playwright() as playwright,
        closing(Chromium(playwright, Path(profile))) as chromium,
    ):
        page = chromium.open(host.page(model="off"))
        page.evaluate("wampPy.ready()")
        started = time.perf_counter()
        result = page.evaluate(script, argument)
        assert result.get("received", result.get("imported")) == size, result
        return time.perf_counter() - started, worker_megabytes(chromium.cdp(), peak=True)


def _import_on(site, root, size):
    with closing(StaticHost(site, csp=None)) as host:
        backup = host.add("/backup.json", (root / "backup.json").read_bytes())
        return _in_a_page(host, IMPORT, backup, size)


def _in_chromium(root, link, size):
    build_site(root / "site")
    with (
        closing(StaticHost(root / "site", csp=None)) as host,
        serving("webdav", root, "--allow-origin", host.origin, anonymous=True) as server,
    ):
        served = replace(link, target=Target(f"webdav://{server.host}/memory"))
        joined = _in_a_page(host, JOIN, served.text(), size)
    return joined, _import_on(root / "site", root, size)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("entries", type=int)
    parser.add_argument("--against", type=Path, metavar="SITE", help="a folder of another build")
    args = parser.parse_args()
    print_rows(measure(args.entries, ["browser"] if args.against else PLATFORMS, args.against))
