"""One line of the speed table."""

from statistics import median
from typing import NamedTuple


class Row(NamedTuple):
    """The target bounds `ours` over the baseline, or `ours` itself where there is none."""

    measure: str
    ours: float
    target: float
    baseline: float | None = None

    @property
    def ratio(self):
        return self.baseline and self.ours / self.baseline

    @property
    def is_missed(self):
        return (self.ratio or self.ours) > self.target


def timed(title, ours, baseline, target):
    """From two lists of milliseconds."""
    return Row(f"{title} (ms)", median(ours), target, median(baseline))
