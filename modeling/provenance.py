"""What a model was fitted on and with, kept so that a report needs only the model file."""

from dataclasses import dataclass
from importlib.metadata import version
from platform import python_version

import numpy as np
import pandas as pd

from modeling.inference.discrete import HOST, OUTCOME
from modeling.learning.folds import held_out_rows
from modeling.learning.training import Training
from modeling.study import Study

PACKAGES = ("crom3top", "numpy", "scipy", "pandas")


@dataclass(frozen=True, eq=False)
class Provenance:
    outcomes: pd.DataFrame  # host, outcome, subjects, samples
    layers: pd.DataFrame  # host, layer, transform, molecules, samples, missing
    reading: tuple[str, ...]  # how the files were understood
    cautions: tuple[str, ...]  # what could mislead
    folds: int
    grouped: bool  # folds held out whole groups of subjects
    versions: dict[str, str]

    @classmethod
    def of(cls, study: Study, training: Training, cautions: list[str], seed: int) -> "Provenance":
        sheet = training.sheet
        who = {n: np.array([*sheet.states[n], "none"])[sheet.codes[n]] for n in (HOST, OUTCOME)}
        subjects = pd.Series(sheet.subjects).groupby([who[HOST], who[OUTCOME]])
        outcomes = subjects.agg(subjects="nunique", samples="size")
        return cls(
            outcomes.reset_index(names=[HOST, OUTCOME]),
            _layers(training),
            study.notes,
            tuple(cautions),
            len(held_out_rows(sheet, seed)),
            len(set(sheet.groups)) < len(set(sheet.subjects)),
            {name: version(name) for name in PACKAGES} | {"Python": python_version()},
        )


def _layers(training: Training) -> pd.DataFrame:
    rows, hosts = [], training.sheet.states[HOST]
    for host, own, kinds in zip(hosts, training.hosts, training.kinds, strict=True):
        measured = ~np.isnan(training.values)[own]
        for layer, at in training.molecules.by_layer.items():
            seen = measured[:, at[0] : at[-1] + 1]
            if (seen := seen[seen.any(axis=1)][:, seen.any(axis=0)]).size:
                rows.append((host, layer, kinds[layer], *seen.shape[::-1], 1 - seen.mean()))
    columns = [HOST, "layer", "transform", "molecules", "samples", "missing"]
    return pd.DataFrame(rows, columns=columns)
