"""Files for the tests, and what the readers make of them."""

import io
import zipfile
from datetime import UTC, datetime
from pathlib import Path

from wamp_py.transfer.findings import Draft, Link
from wamp_py.transfer.readers.context import Hints
from wamp_py.transfer.reading import Reading
from wamp_py.transfer.report import Report
from wamp_py.transfer.source import Source

FIXTURES = Path(__file__).parent / "fixtures"


def fixture(name):
    return (FIXTURES / name).read_text("utf-8")


def ms(*parts):
    return int(datetime(*parts, tzinfo=UTC).timestamp() * 1000)


def source_of(content, name=""):
    data = content.encode() if isinstance(content, str) else content
    return Source(name, len(data), lambda offset, length: data[offset : offset + length])


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class Read:
    """A file read as `import --dry-run` reads it."""

    def __init__(self, content, name="", **hints):
        reading = Reading(source_of(content, name), Hints(**hints))
        findings = list(reading)
        if reading.must_repeat():
            findings = list(reading)
        report = Report()
        for finding in findings:
            report.note(finding)
        report.require_something()
        self.format = report.format
        self.reasons = report.skips.sentences()
        self.notices = report.notices.sentences()
        self.drafts = [finding for finding in findings if isinstance(finding, Draft)]
        self.texts = [draft.text for draft in self.drafts]
        self.entries = [(draft.text, draft.tags, draft.created) for draft in self.drafts]
        titles = {draft.key: draft.text.split("\n")[0] for draft in self.drafts}
        self.links = [
            (titles[link.source], link.type, titles[link.target])
            for link in findings
            if isinstance(link, Link)
        ]
