"""Prints the recall and speed tables: `python -m benchmarks [--data FOLDER]`."""

import argparse
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks import chart, recall, scale, startup, sync
from benchmarks.corpus import Corpus
from benchmarks.peer import Peer
from benchmarks.rows import number, print_rows, print_table
from tests.browser.support import Chromium, StaticHost
from wamp_py.builder.site import build_site

PARTS = ("recall", "startup", "scale", "sync")


@contextmanager
def browser(site=None):
    """A new Chromium, and a function that serves a built site on a new origin."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        if site is None:
            build_site(site := folder / "site")
        playwright = stack.enter_context(sync_playwright())
        yield (
            stack.enter_context(closing(Chromium(playwright, folder / "profile"))),
            lambda **options: stack.enter_context(closing(StaticHost(site, **options))),
        )


def measure_recall(data, site):
    with browser(site) as (chromium, serve):
        # Orama embeds its queries with the default model, which another build may not have.
        host, peer = serve(), None if site else Peer(chromium, serve(csp=None))
        found = recall.outside(chromium, host, peer, data) if data else []
        return found + recall.own_notes(chromium, host, peer)


def measure_scale():
    corpora = {size: Corpus(size) for size in scale.SIZES}
    with browser() as (chromium, serve):
        return scale.measure(chromium, serve, corpora)


def recall_cells(score):
    target = "" if score.target is None else f"at least {score.target}"
    target += ", MISSED" if score.target and score.ours < score.target else ""
    return [
        score.measure,
        str(score.questions),
        number(score.ours, 3),
        number(score.orama, 3),
        target,
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder of other people's data")
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part")
    parser.add_argument("--site", type=Path, help="measure the recall of this built folder")
    parser.add_argument("--chart", type=Path, help="write an SVG of the comparisons with Orama")
    args = parser.parse_args()
    parts, scores, rows = args.only or PARTS, [], []
    if "recall" in parts:
        if not args.data:
            print("Other people's data is left out, since no folder was given.\n")
        scores = measure_recall(args.data, args.site)
        print_table(
            ["Recall", "Questions", "wamp-py", "Orama", "Target"], map(recall_cells, scores)
        )
    rows += startup.measure() if "startup" in parts else []
    rows += measure_scale() if "scale" in parts else []
    for size in sync.SIZES if "sync" in parts else ():
        rows += sync.measure(size)
    if rows:
        print_rows(rows)
    if args.chart:
        found = [
            (s.measure, s.ours, s.orama, ".2f")
            for s in scores
            if s.orama and "Our" not in s.measure
        ]
        timed = [
            (row.measure.partition(", against")[0], row.ours, row.baseline, ".0f")
            for row in rows
            if "against Orama" in row.measure
        ]
        groups = {
            "Share found (longer is better)": found,
            "Milliseconds (shorter is better)": timed,
        }
        args.chart.write_text(chart.draw(groups))


main()
