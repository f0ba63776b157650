"""Small pieces of the sentences that users read."""

from collections.abc import Iterable


def examples(names: Iterable[object], most: int = 3) -> str:
    """'A, B, C and 4 more'."""
    words = [str(name) for name in names]
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more


def count(number: int, noun: str) -> str:
    """'1 sample', '1,200 samples'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
