"""Quick calculations take turns.

Each is thousands of tiny array operations. Side by side, threads hand the interpreter back and
forth at every one, which nearly doubles the work.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

PATIENCE = 0.25  # seconds, so that one slow calculation does not hold up everyone
_turn = Lock()


@contextmanager
def in_turn() -> Iterator[None]:
    held = _turn.acquire(timeout=PATIENCE)
    try:
        yield
    finally:
        if held:
            _turn.release()
