"""The manual's pages and code samples, for the tests that run them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = sorted(
    path.relative_to(ROOT).as_posix()
    for pattern in ("README.md", "docs/*.md", "examples/README.md", "examples/*/README.md")
    for path in ROOT.glob(pattern)
)
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def read(page):
    return (ROOT / page).read_text("utf-8")


def samples(page, language):
    return [code for fence, code in FENCED.findall(read(page)) if fence == language]


def sample(page, language, containing=""):
    """The one sample of the page that has this text in it."""
    (found,) = (code for code in samples(page, language) if containing in code)
    return found
