"""Imports that need an extra fail with the pip command that installs it."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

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


def check_onnxruntime() -> None:
    """Raises NotAvailable. The extra leaves it out where it has no wheel."""
    with needs_extra("native", "Recall by meaning"):
        import tokenizers  # noqa: F401
    if not find_spec("onnxruntime"):
        raise NotAvailable(
            "Recall goes by keywords, since onnxruntime is not installed. It had no wheel for "
            "Python 3.15, nor for 3.14 on an Intel Mac. Try `pip install onnxruntime`, or install "
            "wamp-py on Python 3.13."
        )
