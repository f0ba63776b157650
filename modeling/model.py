"""A fitted model, and the questions it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from modeling import archive
from modeling.analysis import key_molecules
from modeling.analysis.accuracy import Accuracy, accuracy
from modeling.analysis.answer import Answer
from modeling.analysis.contrast import Contrast
from modeling.analysis.distributions import Distribution, distribution, ranges
from modeling.analysis.knockouts import Experiment, Knockout
from modeling.analysis.prediction import aligned, predict
from modeling.analysis.questions import LOAD, Reader, Value
from modeling.inference.discrete import HOST, OUTCOME
from modeling.inference.predictor import Predictor
from modeling.inference.temperature import Calibration
from modeling.inference.verdict import Verdict
from modeling.learning.engine import Settings
from modeling.learning.modules import Modules
from modeling.molecules import Molecules
from modeling.study.study import Study
from modeling.wording import examples

Given = Mapping[str, Value] | None
UNCALIBRATED = (
    "There are too few independent subjects to check the model on (it takes 3 in each outcome), "
    "so every probability is the base rate."
)


@dataclass(frozen=True, eq=False)
class Model:
    """Evidence maps names to values.

    A name is a molecule (`NAME` or `LAYER:NAME`), a module (`M3`), `load`, `pathogen`, `host`,
    `outcome` or a chosen clinical column. A value is a number in the units of the user's table,
    `low` or `high`, or a state's name.
    """

    name: str
    settings: Settings
    predictor: Predictor
    calibration: Calibration
    modules: Modules
    edges: pd.DataFrame  # those in use, by molecule id, with their standardised `weight`
    set_aside: pd.DataFrame  # the other edges, each with its `reason`
    held_out: pd.DataFrame  # sample, subject, outcome, p_<state>: calls made without that subject
    labels: dict[str, str]  # outcome -> the user's own word for it
    notes: tuple[str, ...]  # what the fit did, as sentences

    @property
    def molecules(self) -> Molecules:
        return self.predictor.molecules

    @property
    def variables(self) -> dict[str, tuple[str, ...]]:
        """The states of the outcome, pathogen, host and clinical columns."""
        return {name: v.states for name, v in self.predictor.parameters.discrete.variables.items()}

    @property
    def states(self) -> tuple[str, ...]:
        return self.variables[OUTCOME]

    @property
    def has_load(self) -> bool:
        return self.predictor.load_scale.known

    @property
    def contrast(self) -> Contrast:
        return Contrast.of(self.states)

    @cached_property
    def accuracy(self) -> Accuracy | None:
        """On held-out subjects, from their molecules alone; None if there were too few."""
        return accuracy(self.held_out) if len(self.held_out) else None

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.predictor, self.modules, self.labels)

    def query(self, evidence: Given = None) -> Answer:
        """P(outcome | evidence), and whatever else follows from the evidence."""
        cases = self.reader.typed(evidence if evidence is not None else {})
        (batch,) = self.predictor.batches(cases)
        notes = self._standing_warnings()
        if len(unused := np.setdiff1d(cases.positions, batch.measured)):
            names = examples([self.molecules.labels[i] for i in unused])
            notes.append(f"Left out, having never varied in the training data: {names}.")
        return Answer(
            self.reader, Verdict(self.predictor, self.calibration, batch), self.contrast, notes
        )

    def predict(self, study: Study, *, align: bool = False) -> pd.DataFrame:
        """sample, p_<state>, their intervals and a warning. The study's outcomes are not read.

        `align` scales a cohort on its own mean and spread: it assumes a similar mix of outcomes.
        """
        cases, warnings = self.reader.study(study)
        predictor = aligned(self.predictor, cases) if align else self.predictor
        warnings |= dict.fromkeys(self._standing_warnings(), np.ones(len(cases), bool))
        return predict(predictor, self.calibration, cases, study.samples.index, warnings)

    def evidence_of(self, study: Study, sample: str) -> dict[str, Value]:
        """All that the model can use of one sample, apart from its outcome."""
        cases = self.reader.study(study.select(study.samples.index == sample))[0]
        names = [self.molecules.ids[i] for i in cases.positions]
        evidence: dict[str, Value] = dict(zip(names, cases.values[0].tolist(), strict=True))
        evidence[LOAD] = float(cases.load[0]) if self.has_load else np.nan
        evidence |= {n: self.variables[n][code] for n, (code,) in cases.codes.items() if code >= 0}
        return {name: value for name, value in evidence.items() if value == value}

    def rank(self, *, state: str | None = None, host: str | None = None) -> pd.DataFrame:
        """Molecules by KL divergence, best first; at equal load where the load is known."""
        return key_molecules.rank_molecules(*self._ranking(state, host))

    def rank_modules(self, *, state: str | None = None, host: str | None = None) -> pd.DataFrame:
        return key_molecules.rank_modules(*self._ranking(state, host))

    def experiment(self, evidence: Given = None) -> Experiment:
        """A host on which to `run` knockouts and to `screen` all edges."""
        return Experiment(self.query(evidence), self.edges)

    def knockout(
        self, evidence: Given = None, cuts: Sequence[tuple[str, str]] = (), clamps: Given = None
    ) -> Knockout:
        return self.experiment(evidence).run(cuts, clamps)

    def screen(self, evidence: Given = None) -> pd.DataFrame:
        """source, target, delta_log_odds and more, for every edge cut alone; largest first."""
        return self.experiment(evidence).screen

    def ranges(
        self, names: Sequence[str], *, pathogen: str | None = None, host: str | None = None
    ) -> pd.DataFrame:
        """least, low, typical, high and most in training, in the user's units; and `log`."""
        code = self.reader.state("pathogen", pathogen) if pathogen else None
        return ranges(self.reader, names, code, self._host(host))

    def distribution(self, name: str, study: Study, *, host: str | None = None) -> Distribution:
        """A molecule's or module's fitted curve in each outcome, and the study's values."""
        return distribution(self.reader, name, study, self._host(host))

    def save(self, path: str | Path) -> None:
        archive.save(self, path)

    def _host(self, host: str | None) -> int:
        return self.reader.state(HOST, host) if host else self.reader.main_host

    def _ranking(
        self, state: str | None, host: str | None
    ) -> tuple[Predictor, Calibration, Modules, Contrast, int]:
        focus = self.states[self.reader.state(OUTCOME, state)] if state else None
        contrast = Contrast.of(self.states, focus)
        return self.predictor, self.calibration, self.modules, contrast, self._host(host)

    def _standing_warnings(self) -> list[str]:
        return [] if self.calibration.curves else [UNCALIBRATED]


def load_model(path: str | Path) -> Model:
    return archive.load(Model, path)
