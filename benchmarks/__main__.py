"""Prints the recall and speed tables: `python -m benchmarks [--locomo FOLDER]`."""

import argparse
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks import chart, recall, scale, startup
from benchmarks.corpus import Corpus
from benchmarks.peer import Peer
from tests.browser.support import Chromium, StaticHost
from wamp_py.builder.site import build_site

PARTS = ("recall", "startup", "scale")


@contextmanager
def browser():
    """A new Chromium, and a function that serves the built site on a new origin."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        build_site(folder / "site")
        playwright = stack.enter_context(sync_playwright())
        yield (
            stack.enter_context(closing(Chromium(playwright, folder / "profile"))),
            lambda **options: stack.enter_context(closing(StaticHost(folder / "site", **options))),
        )


def measure_recall(locomo):
    with browser() as (chromium, serve):
        host, peer = serve(), Peer(chromium, serve(csp=None))
        conversations = recall.locomo(chromium, host, peer, locomo) if locomo else []
        return conversations + recall.notes(chromium, host, peer)


def measure_scale():
    corpora = {size: Corpus(size) for size in scale.SIZES}
    with browser() as (chromium, serve):
        return scale.measure(chromium, serve, corpora)


def print_table(header, rows):
    for cells in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(cells), "|")
    print(flush=True)


def number(value, digits):
    return "" if value is None else f"{value:,.{digits}f}"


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


def speed_cells(row):
    target = f"at most {row.target:.3g}" + (", MISSED" if row.is_missed else "")
    return [row.measure, number(row.ours, 1), number(row.baseline, 1), number(row.ratio, 2), target]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--locomo", help="a folder of LoCoMo conversations, one to a .json file")
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part")
    parser.add_argument("--chart", type=Path, help="write an SVG of the comparisons with Orama")
    args = parser.parse_args()
    parts, scores, rows = args.only or PARTS, [], []
    if "recall" in parts:
        if not args.locomo:
            print("LoCoMo is left out, since no folder was given.\n")
        scores = measure_recall(args.locomo)
        print_table(
            ["Recall", "Questions", "wamp-py", "Orama", "Target"], map(recall_cells, scores)
        )
    rows += startup.measure() if "startup" in parts else []
    rows += measure_scale() if "scale" in parts else []
    if rows:
        print_table(["Speed", "wamp-py", "Baseline", "Ratio", "Target"], map(speed_cells, rows))
    if args.chart:
        found = [(s.measure, s.ours, s.orama, ".2f") for s in scores if ":" not in s.measure]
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
