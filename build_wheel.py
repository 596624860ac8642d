"""Builds the wheel, with the parts that take Node ready-made: `python build_wheel.py [OUT]`."""

import argparse
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", nargs="?", type=Path, default=ROOT / "dist", help="default: dist")
    out = parser.parse_args().out
    # pip sets up the build's own dependencies, so this runs on a bare Python.
    return subprocess.call([sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", out, ROOT])


if __name__ == "__main__":
    raise SystemExit(main())
