"""Numbers and outcomes as they are printed."""

from collections.abc import Mapping

import numpy as np

ROUNDING_ERROR = 1e-11


def chance(probability: float, decimals: int = 0) -> str:
    """A percentage that never claims certainty. Tables use `chance` in assets/tables.js."""
    least = 10.0 ** -(decimals + 2)
    if probability < least:
        return f"<{least:.{decimals}%}"
    if probability > 1 - least:
        return f">{1 - least:.{decimals}%}"
    return f"{probability:.{decimals}%}"


def chance_range(low: float, high: float) -> str:
    return " to ".join(dict.fromkeys([chance(low), chance(high)]))


def amount(value: float, digits: int = 4) -> str:
    """A value in the user's units, to this many significant digits."""
    if value and not 1e-4 <= abs(value) < 1e7:
        return f"{value:.2e}"
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:,.12g}"


def auc(value: float) -> str:
    """Rounded down, so that only a perfect score reads as 1.00."""
    return f"{int(value * 100 + 1e-6) / 100:.2f}"


def clipped(text: str, most: int) -> str:
    return text[:most].rstrip("…") + "…" if len(text) > most else text


def moment(time: float, unit: str) -> str:
    """'24 h', or 'time 3' where the sheet gave no unit."""
    return f"{amount(time)} {unit}" if unit else f"time {amount(time)}"


def signed(value: float) -> str:
    """Two significant digits however small, so that a tiny effect does not read as none."""
    if abs(value) < ROUNDING_ERROR:
        return "0"
    digits = np.format_float_positional(abs(value), 2, fractional=False, trim="-")
    return ("+" if value > 0 else "−") + digits


def outcome_name(state: str, labels: Mapping[str, str]) -> str:
    """The outcome, with the user's own word for it if that differs."""
    own = labels.get(state, state)
    return state if own.casefold() == state.casefold() else f"{state} (“{own}”)"
