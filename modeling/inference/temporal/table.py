"""Paths laid out by outcome, as the static engine's arrays expect."""

from dataclasses import dataclass

import numpy as np

from modeling.inference.posterior import Scores
from modeling.inference.temporal.dynamics import Phases
from modeling.inference.temporal.paths import Paths


@dataclass(frozen=True, eq=False)
class PathTable:
    """Outcomes × ways. Ways come in a block a pathogen, padded with impossible ones."""

    path: np.ndarray
    log_prior: np.ndarray
    pathogens: np.ndarray  # ways

    @classmethod
    def of(cls, paths: Paths, chances: np.ndarray, pathogens: int) -> "PathTable":
        """`chances` is paths × outcomes."""
        member = (chances.T > 0)[:, None] & (paths.pathogen == np.arange(pathogens)[:, None])
        order = np.argsort(~member, kind="stable")[..., : member.sum(axis=-1).max()]
        real = np.take_along_axis(member, order, -1).reshape(len(member), -1)
        path = order.reshape(real.shape)
        with np.errstate(divide="ignore"):
            logs = paths.log_prior[path] + np.log(np.take_along_axis(chances.T, path, 1) * real)
        return cls(path, logs, np.arange(pathogens).repeat(order.shape[-1]))

    @classmethod
    def eventual(cls, paths: Paths, phases: Phases, pathogens: int) -> "PathTable":
        times, which = np.unique(paths.time, return_inverse=True)
        chances = np.array([phases.eventual(time) for time in times])[which, paths.phases[:, -1]]
        return cls.of(paths, chances, pathogens)

    @classmethod
    def labelled(cls, paths: Paths, phases: Phases, pathogens: int) -> "PathTable":
        """By the label that the sample sheet would give this visit."""
        labels = np.eye(phases.outcome.max() + 1)[phases.outcome]
        return cls.of(paths, labels[paths.phases[:, -1]], pathogens)

    def scores(self, paths: Paths) -> Scores:
        return Scores(
            self.log_prior[None], paths.load[self.path][None], paths.molecules[self.path][None]
        )
