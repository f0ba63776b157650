"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with the stage, in plain words, and the share of the whole job that is done."""


def silent(stage: str, done: float) -> None:
    """Report nothing."""
