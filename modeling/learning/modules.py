"""Modules by name, as users see and store them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from modeling import archive
from modeling.errors import InputError
from modeling.learning.clustering import BACKGROUND, Clusters, cluster
from modeling.learning.training import Training
from modeling.learning.transfer.modules import shared_clusters
from modeling.molecules import Molecules
from modeling.progress import Progress, silent
from modeling.study import Study, join_studies
from modeling.study.preparation import AS_READ, Preparation

MOST_ASKED = 500


@dataclass(frozen=True, eq=False)
class Modules:
    molecules: Molecules
    samples: tuple[str, ...]
    clusters: Clusters

    def __len__(self) -> int:
        return len(self.clusters.activities)

    @property
    def names(self) -> list[str]:
        return [f"M{number + 1}" for number in range(len(self))]

    def table(self) -> pd.DataFrame:
        """Each molecule's module, blank for the background, and its correlation with it."""
        return pd.DataFrame(
            {
                "molecule": self.molecules.names,
                "layer": self.molecules.layers,
                "module": np.array([*self.names, ""])[self.clusters.assignment],
                "id": self.molecules.ids,
                "strength": self.clusters.strength,
            }
        )

    def activities(self) -> pd.DataFrame:
        """Samples × modules, in standard deviations."""
        return pd.DataFrame(self.clusters.activities.T, list(self.samples), self.names)

    def save(self, path: str | Path) -> None:
        archive.save(self, path)


def load_modules(path: str | Path) -> Modules:
    return archive.load(Modules, path)


def discover_modules(
    study: Study,
    count: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
    preparation: Preparation = AS_READ,
) -> Modules:
    """Group a study's molecules into `count` modules, or as many as the data supports."""
    progress("Scaling the measurements", 0.1)
    training = Training.unlabelled(join_studies([study]), preparation)
    progress("Finding modules", 0.4)
    return Modules(training.molecules, training.samples, find_clusters(training, count, seed))


def find_clusters(training: Training, count: int | None, seed: int) -> Clusters:
    most = min(MOST_ASKED, len(training.molecules))
    if count is not None and not 1 <= count <= most:
        raise InputError(f"The number of modules must be from 1 to {most}, not {count}.")
    layers = list(training.molecules.by_layer.values())
    find = shared_clusters if len(training.hosts) > 1 else cluster
    return find(training.scaled, training.sheet.sample_weights, layers, count, seed)


def with_moves(training: Training, clusters: Clusters, moves: Mapping[str, str]) -> Clusters:
    """Move each molecule to its anchor's module as found, or with none to the background."""
    assignment, strength = clusters.assignment.copy(), clusters.strength.copy()
    for name, anchor in moves.items():
        molecule, near = training.molecules.find(name), training.molecules.matches(anchor)
        assignment[molecule] = module = clusters.assignment[near[0]] if near else BACKGROUND
        together = (
            np.nan_to_num(training.scaled[:, molecule]) * clusters.activities[module]
            if module >= 0
            else 0
        )
        strength[molecule] = np.clip(np.mean(together), -1, 1)
    return Clusters(assignment, strength, clusters.activities)
