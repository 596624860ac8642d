"""The lines of a speed table, and printing tables as Markdown."""

from statistics import median
from typing import NamedTuple


class Row(NamedTuple):
    """The target bounds `ours` over the baseline, or `ours` itself where there is none."""

    measure: str
    ours: float
    target: float | None
    baseline: float | None = None

    @property
    def ratio(self):
        return self.baseline and self.ours / self.baseline

    @property
    def is_missed(self):
        return self.target is not None and (self.ratio or self.ours) > self.target


def timed(title, ours, baseline, target):
    """From two lists of milliseconds."""
    return Row(f"{title} (ms)", median(ours), target, median(baseline))


def print_rows(rows):
    print_table(["Speed", "wamp-py", "Baseline", "Ratio", "Target"], map(_cells, rows))


def print_table(header, rows):
    for cells in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(cells), "|")
    print(flush=True)


def number(value, digits):
    return "" if value is None else f"{value:,.{digits}f}"


def _cells(row):
    target = "" if row.target is None else f"at most {row.target:.3g}"
    target += ", MISSED" if row.is_missed else ""
    return [row.measure, number(row.ours, 1), number(row.baseline, 1), number(row.ratio, 2), target]
