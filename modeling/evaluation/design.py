"""The study as an evaluation divides it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from modeling.errors import InputError
from modeling.evaluation.fold import Fold
from modeling.evaluation.splits import groups_of
from modeling.inference.discrete import HOST, OUTCOME
from modeling.inputs import fit_inputs
from modeling.learning.engine import Settings
from modeling.learning.folds import can_calibrate
from modeling.learning.pipeline import check_outcomes
from modeling.learning.training import Training
from modeling.study import Study
from modeling.study.coding import state_codes
from modeling.wording import count


@dataclass(frozen=True, eq=False)
class Design:
    study: Study  # joined and prepared
    training: Training  # of a fit to all of it
    edges: pd.DataFrame  # all that any method may use
    settings: Settings
    timed: bool  # whether a fit could follow time
    unit: str
    groups: np.ndarray  # for each of the study's samples

    @property
    def rows(self) -> np.ndarray:
        """The training samples' positions in the study."""
        return self.study.samples.index.get_indexer(list(self.training.samples))

    def fold(self, held: np.ndarray) -> Fold:
        sheet, study = self.training.sheet, self.study
        out = np.isin(self.groups, self.groups[self.rows[held]])
        hosts = state_codes(study.column(HOST), sheet.states[HOST]) * (len(sheet.states[HOST]) > 1)
        test = study.select(out & (hosts == sheet.target))
        blind = replace(test, samples=test.samples.drop(columns=OUTCOME))
        settings = self.settings
        if len(sheet.states[HOST]) > 1:
            settings = replace(settings, target_host=sheet.states[HOST][sheet.target])
        return Fold(study.select(~out), blind, self.edges, settings, sheet.states[OUTCOME])

    def truth(self, held: np.ndarray) -> pd.DataFrame:
        """The samples that a fold is scored on."""
        sheet, rows = self.training.sheet, self.rows
        names = pd.Series(self.study.subjects.to_numpy(str)[rows])
        table = pd.DataFrame(
            {
                "sample": self.training.samples,
                "subject": names.groupby(sheet.subjects).transform("first"),  # in one spelling
                "group": self.groups[rows],
                **({"time": sheet.times} if sheet.has_time else {}),
                OUTCOME: np.array(sheet.states[OUTCOME])[sheet.codes[OUTCOME]],
            }
        )
        return table[held & sheet.labelled & (sheet.codes[HOST] == sheet.target)]

    def can_calibrate_without(self, held: np.ndarray) -> bool:
        rest = self.training.sheet.select(~held)
        return any(can_calibrate(rest.of_host(host)) for host in range(len(rest.states[HOST])))

    def describe(self, folds: int, repeats: int) -> list[str]:
        sheet = self.training.sheet
        scored = self.truth(sheet.labelled)
        groups = f" in {scored['group'].nunique()} groups by {self.unit}" * (self.unit != "subject")
        host = f" of {sheet.states[HOST][sheet.target]}" * (len(sheet.states[HOST]) > 1)
        return [
            f"{count(len(scored), 'sample')}{host}, from "
            f"{count(scored['subject'].nunique(), 'subject')}{groups}, were split into {folds} "
            f"folds, {'once' if repeats == 1 else f'in {repeats} different ways'} (seed "
            f"{self.settings.seed}). Each fold was called by a model fitted and calibrated "
            "without it. Each subject counts once."
        ]


def design_of(study: Study | Sequence[Study], settings: Settings, group: str | None) -> Design:
    joined, training, dag = fit_inputs(study, settings)
    check_outcomes(training.sheet)
    widest, fullest = training, replace(settings, structure="b3", static=False)
    # A variant may use edges or times that the fit does not, unless they are unusable.
    for wider in (replace(fullest, static=True), fullest) if settings != fullest else ():
        with suppress(InputError):
            _, widest, dag = fit_inputs(joined, wider)
    unit = group or ("holdout_group" if joined.column("holdout_group").notna().any() else "subject")
    groups = groups_of(joined, group)
    return Design(joined, training, dag.edges, settings, widest.sheet.has_time, unit, groups)
