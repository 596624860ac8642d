"""Imports that need an extra fail with the pip command that installs it."""

from collections.abc import Iterator
from contextlib import contextmanager

from wamp_py.errors import NotAvailable


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise NotAvailable(
            f'{purpose} needs the "{extra}" extra ({error}). '
            f'In a clone of wamp-py, run: pip install ".[{extra}]". '
            'With a wheel, put its path in place of the ".".'
        ) from error
