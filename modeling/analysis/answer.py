"""Everything that follows from one set of evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from modeling.analysis.contrast import Contrast
from modeling.analysis.information import most_informative
from modeling.analysis.questions import LOAD, Reader
from modeling.errors import InputError
from modeling.inference.discrete import HOST, OUTCOME, PATHOGEN
from modeling.inference.gaussian import blend
from modeling.inference.posterior import infer, normalise
from modeling.inference.predictor import Predictor
from modeling.inference.temperature import Calibration
from modeling.inference.temporal.dynamics import Dynamics
from modeling.inference.temporal.verdicts import TimeVerdict
from modeling.inference.temporal.visits import Series
from modeling.inference.verdict import Verdict
from modeling.study.cases import Cases

BAND = np.array([[0], [-1.645], [1.645]])  # the middle, and the ends of a 90% interval
UNCALIBRATED = (
    "There are too few independent subjects to check the model on (it takes 3 in each outcome), "
    "so every probability is the base rate."
)


def unchecked(calibration: Calibration, host: str) -> list[str]:
    """The warning, if any, that goes with every answer for a host."""
    if calibration.borrowed:
        return [
            f"These probabilities are not checked for {host}: it has too few labelled subjects."
        ]
    return [] if calibration.curves else [UNCALIBRATED]


def verdict_on(
    cases: Cases, predictor: Predictor, dynamics: Dynamics | None, calibration: Calibration
) -> Verdict:
    """On one subject of a known host, at the last of its cases."""
    if dynamics:
        return TimeVerdict.of(Series(predictor, dynamics, cases, calibration), calibration)
    return Verdict(predictor, calibration, next(predictor.batches(cases)))


@dataclass(frozen=True, eq=False)
class Answer:
    reader: Reader
    by_host: list[tuple[float, Verdict]]  # each possible host's chance and verdict, likeliest first
    contrast: Contrast
    notes: list[str]

    @property
    def verdict(self) -> Verdict:
        """In the likeliest host, on which all but the probabilities rest."""
        return self.by_host[0][1]

    def by_state(self, values: np.ndarray) -> dict[str, float]:
        return dict(zip(self.contrast.states, values.tolist(), strict=True))

    def _mixed(self, read: Callable[[Verdict], np.ndarray]) -> np.ndarray:
        return np.sum([chance * read(verdict) for chance, verdict in self.by_host], axis=0)

    @property
    def probabilities(self) -> dict[str, float]:
        """Of each outcome, calibrated."""
        return self.by_state(self._mixed(lambda verdict: verdict.probabilities[0]))

    @property
    def now(self) -> dict[str, float]:
        """Of each state at this visit, where `probabilities` are of the eventual outcome."""
        return self.by_state(self._mixed(lambda verdict: verdict.now()))

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """A 90% interval for each probability."""
        low, high = self._mixed(lambda verdict: verdict.intervals[:, 0]).tolist()
        return dict(zip(self.contrast.states, zip(low, high, strict=True), strict=True))

    @property
    def base_rates(self) -> dict[str, float]:
        """Before any measurement, given only the pathogen, host and clinical columns."""
        return self.by_state(self._mixed(lambda verdict: verdict.scores.base[0]))

    @property
    def raw(self) -> dict[str, float]:
        """The uncalibrated posterior. It is far too sure on real data."""
        return self.by_state(self._mixed(lambda verdict: verdict.scores.raw[0]))

    @property
    def log_odds(self) -> float:
        return float(self.contrast.log_odds(np.array(list(self.probabilities.values()))))

    @property
    def warnings(self) -> list[str]:
        verdict = self.verdict
        return [
            *unchecked(verdict.calibration, self.reader.hosts[verdict.batch.host]),
            *self.notes,
            *verdict.warnings,
        ]

    def probabilities_of(self, variable: str) -> dict[str, float]:
        """Of the pathogen's states, the host's, or a clinical column's."""
        discrete, codes = self.verdict.predictor.parameters.discrete, self.verdict.batch.cases.codes
        if variable not in discrete.variables:
            raise InputError(
                f"The model has no '{variable}'. It has {', '.join(discrete.variables)}."
            )
        states = discrete.variables[variable].states
        outcomes = np.array([*self.probabilities.values()])
        if variable == HOST:
            shares = self._mixed(lambda verdict: np.eye(len(states))[verdict.batch.host])
        elif variable in codes:
            shares = np.eye(len(states))[codes[variable][0]]
        elif variable == PATHOGEN:
            shares = self._mixed(lambda verdict: verdict.pathogen_probabilities())
        elif variable == OUTCOME:
            shares = outcomes
        else:
            shares = outcomes @ discrete.variables[variable].table
        return dict(zip(states, shares.tolist(), strict=True))

    @cached_property
    def _levels(self) -> np.ndarray:
        return self.verdict.batch.posterior.levels(self.verdict.batch.host)

    def expected(self, names: Sequence[str]) -> pd.DataFrame:
        """Values of molecules, modules or the load, with 90% intervals, in the user's units."""
        predictor, batch = self.verdict.predictor, self.verdict.batch
        means, variances = batch.posterior.causes(self.verdict.weights)
        bands, molecules = np.zeros((3, len(names))), {}
        for column, name in enumerate(names):
            if name.strip().casefold() == LOAD:
                bands[:, column] = self._load()
            elif (module := self.reader.module(name)) is not None:
                bands[:, [column]] = means[module] + BAND * np.sqrt(variances[module])
            else:
                molecules[column] = self.reader.find_in(name, batch.host)
        at = np.array(list(molecules.values()), dtype=int)
        spread = batch.posterior.variances(batch.host, at)
        mean, variance = blend(self.verdict.weights[..., batch.host], self._levels[..., at], spread)
        scaled = mean + BAND * np.sqrt(variance)
        bands[:, list(molecules)] = predictor.scales[batch.host].restore(
            scaled, at, batch.cases.last_covariates
        )
        return pd.DataFrame(bands.T, list(names), ["expected", "low", "high"])

    def _load(self) -> np.ndarray:
        """On the scale of the likeliest pathogen."""
        predictor, batch = self.verdict.predictor, self.verdict.batch
        if not predictor.load_scale.known:
            raise InputError("The model was fitted without a load, so it cannot estimate one.")
        pathogens, own = self.verdict.pathogens, self.verdict.weights[..., batch.host]
        pathogen = int(np.bincount(pathogens, own.sum(axis=0)).argmax())
        weights = np.zeros_like(self.verdict.weights)
        weights[..., batch.host] = own * (pathogens == pathogen)
        mean, variance = (
            part[predictor.parameters.load] for part in batch.posterior.causes(weights)
        )
        return predictor.load_scale.restore(
            mean + BAND[:, 0] * np.sqrt(variance), pathogen, batch.host
        )

    def contributions(self) -> pd.DataFrame:
        """How far each given molecule, by not being average, moved the log-odds. Largest first.

        The score's slope is taken halfway from the average to the evidence, which divides a
        quadratic exactly, and is scaled as the calibration scaled the whole.
        """
        verdict, host = self.verdict, self.verdict.batch.host
        evidence, parameters = verdict.batch.posterior.evidence, verdict.predictor.parameters
        values = evidence.values[host][0]
        steps = np.outer([0.5, 0, 1], values)
        log_prior = evidence.log_prior.repeat(3, axis=0)
        log_prior[..., np.arange(log_prior.shape[-1]) != host] = -np.inf
        path = infer(parameters, replace(evidence, log_prior=log_prior, values={host: steps}))
        within = normalise(path.likelihoods.total[0, ..., host])
        causes = np.einsum("yp,ypq->yq", within, path.means[0, :, :, host])
        pull = path.panels[host].pull(steps[0], causes)
        slopes = -(parameters.responses[host].wiring.system.T @ pull)[evidence.measured]
        scores, contrast = path.likelihoods.scores(0), self.contrast
        others = normalise(np.log(scores.raw[0, contrast.against].clip(1e-300)))
        _, heat, worth = verdict.heat.drawn[..., 0] * verdict.heat.trust[0]
        slopes = heat.mean() * slopes + worth.mean() * verdict.leverage
        shares = values * (slopes[:, contrast.focus] - slopes[:, contrast.against] @ others)
        along = verdict.heat.moved((steps - values) @ verdict.leverage).probabilities(scores)
        moved = np.diff(contrast.log_odds(along))[1]
        hottest = max(own.max() / own.mean().clip(1e-12) for own in (heat, worth))
        scale = np.clip(moved / shares.sum(), 0, hottest) if shares.sum() else 0
        table = self.reader.table(evidence.measured).assign(level=values, log_odds=shares * scale)
        return table.sort_values("log_odds", key=abs, ascending=False, ignore_index=True)

    def measure_next(self, count: int = 8, *, layer: str | None = None) -> pd.DataFrame:
        """The unmeasured molecules that together would say most about the outcome.

        `bits` is the information that each is expected to add to those above it.
        """
        picks = dict(islice(most_informative(self.verdict, layer), count))
        return self.reader.table(np.array([*picks], int)).assign(bits=[*picks.values()])
