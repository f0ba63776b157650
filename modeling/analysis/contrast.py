"""Which outcome is set against which, in rankings, log-odds and knockouts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modeling.study.study import SENSITIVE, TOLERANT


@dataclass(frozen=True)
class Contrast:
    """Tolerant against sensitive; without those, one state against all the others."""

    states: tuple[str, ...]
    focus: int
    against: list[int]

    @classmethod
    def of(cls, states: Sequence[str], focus: str | None = None) -> "Contrast":
        focus = focus or states[0]
        paired = focus == TOLERANT and SENSITIVE in states
        others = [SENSITIVE] if paired else [state for state in states if state != focus]
        return cls(tuple(states), states.index(focus), [states.index(state) for state in others])

    @property
    def names(self) -> tuple[str, str]:
        other = self.states[self.against[0]] if len(self.against) == 1 else "the others"
        return self.states[self.focus], other

    def log_odds(self, probabilities: np.ndarray) -> np.ndarray:
        """Toward the focus, over the last axis."""
        floored = probabilities.clip(1e-300)
        return np.log(floored[..., self.focus] / floored[..., self.against].sum(axis=-1))
