"""Knockouts as users ask for them: by name, calibrated, and in their own units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.analysis.answer import Answer
from modeling.analysis.perturbation import Change, Profile, perturb, screen, screen_votes, without
from modeling.analysis.questions import Value
from modeling.errors import InputError
from modeling.inference.parameters import Parameters
from modeling.inference.posterior import infer
from modeling.molecules import Molecules

NOTICEABLE = 1e-9  # standard deviations


@dataclass(frozen=True, eq=False)
class Knockout:
    before: dict[str, float]
    after: dict[str, float]
    delta_log_odds: float  # positive is toward tolerant
    rests_on: float  # the log-odds that the call loses when the cut edges leave the model
    shifts: pd.DataFrame  # molecule, layer, id, before, after, shift (standard deviations)
    direction_assumed: bool  # the change crossed an edge whose direction is not known
    warnings: list[str]


class Experiment:
    """A host to perturb: the one in the evidence or, with no molecules given, the average
    sensitive host with every molecule measured."""

    def __init__(self, answer: Answer, edges: pd.DataFrame) -> None:
        self.answer, self.contrast = answer, answer.contrast
        self._all_edges = edges
        verdict, self.host = answer.verdict, answer.verdict.batch.host
        batch, self.predictor = verdict.batch, verdict.predictor
        weights = verdict.weights[..., self.host]
        self.average = not len(batch.measured)
        if self.average and weights[self.contrast.against].any():
            weights = weights * np.isin(np.arange(len(weights)), self.contrast.against)[:, None]
        self.profile = Profile.of(batch.posterior, weights, self.host)
        self.scale = self.predictor.scales[self.host]
        measured = np.flatnonzero(self.scale.varied) if self.average else batch.measured
        log_prior = batch.posterior.evidence.log_prior
        evidence = replace(
            batch.posterior.evidence,
            log_prior=np.where(np.arange(log_prior.shape[-1]) == self.host, log_prior, -np.inf),
            measured=measured,
            values={self.host: self.profile.levels[None, measured]},
        )
        batch = replace(batch, posterior=infer(self.predictor.parameters, evidence))
        if self.average:
            batch = replace(batch, outside=np.zeros((1, len(measured))))
        self.verdict = replace(verdict, batch=batch)

    @cached_property
    def edges(self) -> pd.DataFrame:
        return self._all_edges[self._all_edges["lag"] == 0].reset_index(drop=True)

    @property
    def before(self) -> dict[str, float]:
        return self.answer.by_state(self.verdict.probabilities[0])

    def run(
        self,
        cuts: Sequence[tuple[str, str]] = (),
        clamps: Mapping[str, Value] | None = None,
        dose: float = 1.0,
    ) -> Knockout:
        """Cut edges (source, target), and clamp molecules or modules to a value, low or high.

        At a `dose` below one, every molecule moves that share of the way.
        """
        change, parameters = self.change(cuts, clamps), self.predictor.parameters
        levels = self._levels(change, dose)
        after, rests_on = self._probabilities(parameters, levels), np.zeros(())
        if change.cuts:
            cut = (without(parameters.responses[self.host], change.cuts),) * len(
                parameters.responses
            )
            rests_on = -self._gain(
                self._probabilities(replace(parameters, responses=cut), self.profile.levels)
            )
        moved = np.abs(levels - self.profile.levels) > NOTICEABLE
        return Knockout(
            self.before,
            self.answer.by_state(after),
            float(self._gain(after)),
            float(rests_on),
            self._shifts(levels, np.flatnonzero(moved & self.scale.varied)),
            self._crosses_undirected(change, moved),
            self.answer.warnings,
        )

    def change(self, cuts: Sequence[tuple[str, str]], clamps: Mapping[str, Value] | None) -> Change:
        """By position and standardised, and so the same for all samples of one host."""
        rows = (find_edge(self.predictor.molecules, self.edges, *ends) for ends in cuts)
        ends = [(int(row["source_index"]), int(row["target_index"])) for row in rows]
        return Change(ends, *self.answer.reader.clamps(clamps or {}, self.host))

    def effect(self, change: Change, dose: float) -> tuple[float, float]:
        """As `run`, but only the first outcome's probability after, and the log-odds gained."""
        after = self._probabilities(self.predictor.parameters, self._levels(change, dose))
        return float(after[self.contrast.focus]), float(self._gain(after))

    @cached_property
    def screen(self) -> pd.DataFrame:
        """Every edge cut alone, largest effect first."""
        edges, labels = self.edges, np.array(self.predictor.molecules.labels, dtype=object)
        sources, targets = (edges[end].to_numpy(int) for end in ("source_index", "target_index"))
        gains, after = np.zeros(0), np.zeros((0, len(self.contrast.states)))
        if len(edges):
            cut = screen(self.verdict.batch.posterior, self.profile, self.host, sources, targets)
            votes = screen_votes(self.verdict, self.profile, self.host, sources, targets)
            after = self.verdict.heat.moved(votes).probabilities(cut.scores(0))
            gains = self._gain(after)
        table = pd.DataFrame(
            {
                "source": labels[sources],
                "target": labels[targets],
                "delta_log_odds": gains.round(12) + 0.0,
                f"p_{self.contrast.names[0]}_after": after[:, self.contrast.focus],
                "weight": edges["weight"],
                "direction_assumed": ~edges["directed"],
                "source_id": edges["source"],
                "target_id": edges["target"],
            }
        )
        return table.sort_values(
            "delta_log_odds", key=abs, ascending=False, kind="stable", ignore_index=True
        )

    def _probabilities(self, parameters: Parameters, levels: np.ndarray) -> np.ndarray:
        evidence = self.verdict.batch.posterior.evidence
        changed = replace(evidence, values={self.host: levels[None, evidence.measured]})
        scores = infer(parameters, changed).likelihoods.scores(0)
        votes = (levels - self.profile.levels)[evidence.measured] @ self.verdict.leverage
        return self.verdict.heat.moved(votes).probabilities(scores)[0]

    def _gain(self, after: np.ndarray) -> np.ndarray:
        return self.contrast.log_odds(after) - self.contrast.log_odds(self.verdict.probabilities[0])

    def _levels(self, change: Change, dose: float) -> np.ndarray:
        if not 0 <= dose <= 1:
            raise InputError(f"A dose is from 0 to 1, not {dose:g}.")
        whole = perturb(self.predictor.parameters.responses[self.host], self.profile, change)
        return self.profile.levels + dose * (whole - self.profile.levels)

    def _shifts(self, levels: np.ndarray, moved: np.ndarray) -> pd.DataFrame:
        shift = (levels - self.profile.levels)[moved]
        both, terms = (
            np.array([self.profile.levels, levels]),
            self.verdict.batch.cases.last_covariates,
        )
        before, after = self.scale.restore(both[:, moved], moved, terms)
        table = self.answer.reader.table(moved).assign(before=before, after=after, shift=shift)
        return table.sort_values("shift", key=abs, ascending=False, ignore_index=True)

    def _crosses_undirected(self, change: Change, moved: np.ndarray) -> bool:
        loose = self.edges.loc[~self.edges["directed"], ["source_index", "target_index"]].to_numpy(
            int
        )
        cut = set(change.cuts) & set(map(tuple, loose.tolist()))
        return bool(cut or moved[loose[:, 0]].any() or np.isin(loose, list(change.molecules)).any())


def find_edge(molecules: Molecules, edges: pd.DataFrame, source: str, target: str) -> pd.Series:
    """The row of `edges` that these names mean. An undirected edge may be named either way."""
    ends = [molecules.matches(name) or [molecules.find(name)] for name in (source, target)]
    found = edges[edges["source_index"].isin(ends[0]) & edges["target_index"].isin(ends[1])]
    if len(found) == 1:
        return found.iloc[0]
    if len(found):
        choices = " or ".join(found["source"] + " → " + found["target"])
        raise InputError(f"{source} → {target} could mean {choices}. Write LAYER:NAME.")
    turned = edges[edges["source_index"].isin(ends[1]) & edges["target_index"].isin(ends[0])]
    if not turned["directed"].all():
        return find_edge(molecules, turned, target, source)
    hint = (
        f"It has {target} → {source}."
        if len(turned)
        else "Choose one from the screen of all edges."
    )
    raise InputError(f"The model has no edge {source} → {target}. {hint}")
