"""Following one subject: every path through the phases, each with its own Kalman filter.

Paths are enumerated exactly while there are few, as with one-way switching. Past that they become
the particles of a Rao-Blackwellised particle filter, resampled and then moved by
Metropolis-Hastings. A path keeps its prior weight apart from its likelihood, so that any
temperature can be applied afterwards; resampling aims at a mixture of temperatures to suit.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from modeling.inference.posterior import log_sum, normalise
from modeling.inference.temporal.dynamics import Dynamics
from modeling.inference.temporal.kalman import Step, Visit

PARTICLES = 128
WINDOW = 4  # recent visits whose phases a move draws afresh
AIMS = np.array([0, 0.01, 0.04, 0.15, 0.5, 1])[:, None]  # temperatures


@dataclass(frozen=True, eq=False)
class Paths:
    phases: np.ndarray  # paths × visits
    pathogen: np.ndarray  # paths
    time: np.ndarray  # paths; of the latest visit, and different only if that is unknown
    log_prior: np.ndarray  # paths
    trail: np.ndarray  # paths × recent visits × (drift, then two log-likelihoods so far)

    def __len__(self) -> int:
        return len(self.pathogen)

    def __getitem__(self, rows: np.ndarray) -> "Paths":
        return Paths(*(array[rows] for array in vars(self).values()))

    @property
    def drift(self) -> np.ndarray:
        return self.trail[:, -1, :-2]

    @property
    def load(self) -> np.ndarray:
        return self.trail[:, -1, -2]

    @property
    def molecules(self) -> np.ndarray:
        return self.trail[:, -1, -1]


class Follower:
    """Give it a subject's visits in order. A visit of unknown time must be the only one."""

    expected: Paths  # at the latest visit, before its measurements
    paths: Paths  # and after

    def __init__(
        self,
        dynamics: Dynamics,
        start: np.ndarray,
        host: int,
        particles: int = PARTICLES,
        like: Sequence[Step] = (),
    ) -> None:
        """`start` is phases × pathogens: probabilities at the first knot.

        `like` are another subject's steps, whose covariances serve while the visits are alike.
        """
        self._like = like
        self.dynamics, self.start, self.host, self.particles = dynamics, start, host, particles
        self.steps: list[Step] = []
        self.rng = np.random.default_rng(0)

    def see(self, visit: Visit) -> None:
        if not self.steps:
            self.expected = self._first(visit.time)
        else:
            if len(self.paths) > self.particles:
                self.paths = self._resampled()
            self.expected = self._branched(visit.time)
        self.steps.append(self._step(visit))
        self.paths = self._stepped(self.expected, self.steps[-1])

    def means(self, paths: Paths) -> np.ndarray:
        """Paths × causes at their latest visit, without the drift."""
        return self.dynamics.means(paths.time, paths.phases[:, -1], paths.pathogen, self.host)

    def _step(self, visit: Visit) -> Step:
        seen = len(self.steps)
        if seen < len(self._like) and visit.measures_as(self._like[seen].visit):
            return self._like[seen].at(visit)
        self._like = ()
        return Step(self.dynamics, visit, self.steps[-1] if seen else None)

    def _first(self, time: float) -> Paths:
        dynamics, unknown = self.dynamics, np.isnan(time)
        times = dynamics.knots if unknown else np.array([time])
        shares = dynamics.time_weights if unknown else np.ones(1)
        reached = np.array([dynamics.phases.transition(dynamics.knots[0], t).T for t in times])
        chances = shares[:, None, None] * reached @ self.start
        when, phase, pathogen = np.nonzero(chances)
        trail = np.zeros((len(when), 1, len(dynamics.drift) + 2))
        return Paths(
            phase[:, None], pathogen, times[when], np.log(chances[when, phase, pathogen]), trail
        )

    def _branched(self, time: float) -> Paths:
        transition = self.dynamics.phases.transition(self.steps[-1].visit.time, time)
        chances = transition[self.paths.phases[:, -1]]
        parent, phase = np.nonzero(chances)
        return self._extended(self.paths[parent], phase, time, np.log(chances[parent, phase]))

    def _extended(
        self, paths: Paths, phase: np.ndarray, time: float, log_chance: np.ndarray | float
    ) -> Paths:
        phases, times = np.column_stack([paths.phases, phase]), np.full(len(paths), time)
        return replace(paths, phases=phases, time=times, log_prior=paths.log_prior + log_chance)

    def _stepped(self, paths: Paths, step: Step) -> Paths:
        taken = step.take(paths.drift, self.means(paths), paths.pathogen)
        latest = np.column_stack(
            [taken.drift, paths.load + taken.load, paths.molecules + taken.molecules]
        )
        return replace(
            paths, trail=np.concatenate([paths.trail[:, -WINDOW:], latest[:, None]], axis=1)
        )

    def _resampled(self) -> Paths:
        paths, count = self.paths, self.particles
        totals = log_sum(paths.log_prior + AIMS * (paths.load + paths.molecules), 1)[:, None]

        def aim(paths: Paths) -> np.ndarray:
            """The log of the density aimed at, over the prior."""
            return log_sum(AIMS * (paths.load + paths.molecules) - totals, 0) - np.log(len(AIMS))

        shares = np.cumsum(normalise(paths.log_prior + aim(paths)))
        drawn = np.searchsorted(shares, (np.arange(count) + self.rng.random()) / count)
        paths = paths[drawn.clip(max=len(paths) - 1)]
        proposed = self._proposed(paths)
        # Proposals come from the prior, which therefore cancels.
        accepted = np.log(self.rng.random(count)) < aim(proposed) - aim(paths)
        paths.phases[accepted] = proposed.phases[accepted]
        paths.trail[accepted] = proposed.trail[accepted]
        names = [row.tobytes() for row in np.column_stack([paths.pathogen, paths.phases])]
        _, first, copies = np.unique(names, return_index=True, return_counts=True)
        return replace(paths[first], log_prior=np.log(copies / count) - aim(paths[first]))

    def _proposed(self, paths: Paths) -> Paths:
        """The same paths with their last few phases drawn again, and filtered again from there."""
        window = min(WINDOW, len(self.steps) - 1)
        kept = len(self.steps) - window
        paths = replace(
            paths,
            phases=paths.phases[:, :kept],
            trail=paths.trail[:, : paths.trail.shape[1] - window],
        )
        for last, step in zip(self.steps[kept - 1 :], self.steps[kept:], strict=False):
            chances = self.dynamics.phases.transition(last.visit.time, step.visit.time)[
                paths.phases[:, -1]
            ]
            phase = self.rng.multinomial(1, chances / chances.sum(axis=1, keepdims=True)).argmax(
                axis=1
            )
            paths = self._stepped(self._extended(paths, phase, step.visit.time, 0.0), step)
        return paths
