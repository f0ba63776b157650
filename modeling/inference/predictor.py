"""From values in the user's units to posteriors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from modeling.inference.discrete import CONDITIONS, HOST
from modeling.inference.parameters import Parameters
from modeling.inference.posterior import Evidence, Posterior, infer, normalise
from modeling.inference.signatures import KINDS, Signatures
from modeling.molecules import Molecules
from modeling.study.adjustment import Covariates
from modeling.study.cases import Cases
from modeling.study.scaling import LoadScale, Scale


@dataclass(frozen=True, eq=False)
class Batch:
    """The samples of some cases that share a set of measurements."""

    rows: np.ndarray
    cases: Cases
    posterior: Posterior
    outside: np.ndarray  # samples × measured; how far beyond the training range, from 0 to 1
    load_outside: np.ndarray  # samples

    @property
    def measured(self) -> np.ndarray:
        return self.posterior.evidence.measured

    @property
    def host(self) -> int:
        """The first sample's host, or its likeliest."""
        return int(self.posterior.weights[0].sum(axis=(0, 1)).argmax())

    def sensitivity(self, parameters: Parameters) -> np.ndarray:
        """Samples × outcomes: a score's variance, were the outcome's means from one subject."""
        posterior, host = self.posterior, self.host
        response, panel = parameters.responses[host], posterior.panels[host]
        inputs = panel.inputs(posterior.evidence.values[host])
        direct = response.noise * (response.effects[:, [parameters.load + 1]].toarray()[:, 0] != 0)
        shares = normalise(posterior.likelihoods.total[..., host])
        causes = np.einsum("nyp,nypq->yqn", shares, posterior.means[..., host, :])
        variances = []
        for expected, covariance in zip(causes, parameters.covariances, strict=True):
            pull = panel.weigh(inputs - response.effects @ expected)
            slope = response.effects.T @ pull
            variances.append((covariance @ slope * slope).sum(axis=0) + direct @ pull**2)
        return np.transpose(variances).clip(0)

    @property
    def misfit(self) -> np.ndarray:
        """Squared distance a molecule, under whichever condition suits each sample best."""
        possible = np.isfinite(self.posterior.evidence.log_prior)
        nearest = np.where(possible, self.posterior.distance, np.inf).min(axis=(1, 2, 3))
        return nearest / max(len(self.measured), 1)


@dataclass(frozen=True, eq=False)
class Predictor:
    scales: tuple[Scale, ...]  # one a host
    load_scale: LoadScale
    parameters: Parameters
    target: int  # the host that the model is for
    signatures: Signatures | None = None

    @property
    def molecules(self) -> Molecules:
        return self.scales[0].molecules

    @property
    def covariates(self) -> Covariates | None:
        """The columns that every molecule is adjusted for."""
        adjustment = self.scales[0].adjustment
        return adjustment.covariates if adjustment else None

    @cached_property
    def separation(self) -> np.ndarray:
        """(Outcome, pathogen) × host × molecules: the widest gap between states' mean levels."""
        prior, means = self.parameters.discrete.joint(CONDITIONS, {}), self.parameters.means
        gaps = np.zeros((2, len(self.scales), len(self.molecules)))
        for host, response in enumerate(self.parameters.responses):
            weights = prior[:, :, host, None]
            for axis in range(2):
                causes = (weights * means[:, :, host]).sum(1 - axis) / weights.sum(1 - axis)
                levels = response.wiring.downstream(response.effects @ causes.T)
                gaps[axis, host] = np.ptp(levels, axis=1) * self.scales[host].varied
        return gaps

    def voters(self, batch: Batch) -> Signatures | None:
        """The signatures speak only of the target host."""
        return self.signatures if batch.host == self.target else None

    def votes(self, batch: Batch, axis: int = 0) -> np.ndarray:
        """Samples × kinds × states: the signatures', which say nothing of the pathogen (1)."""
        evidence = batch.posterior.evidence
        if (signatures := self.voters(batch)) is None or axis:
            return np.zeros((len(batch.rows), len(KINDS), evidence.log_prior.shape[1 + axis]))
        return signatures.votes(evidence.values[self.target], batch.measured, batch.cases.times)

    def doubts(self, batch: Batch) -> np.ndarray:
        """Samples × (network, each signature) × outcomes: variances, as `Heat.intervals` wants."""
        network = batch.sensitivity(self.parameters)
        doubts = np.zeros((len(network), 1 + len(KINDS), network.shape[1]))
        doubts[:, 0], values = network, batch.posterior.evidence.values[batch.host]
        if signatures := self.voters(batch):
            doubts[:, 1:] = signatures.doubt(values, batch.measured, batch.cases.times)[..., None]
        return doubts

    def batches(self, cases: Cases, *, fill_gaps: bool = False) -> Iterator[Batch]:
        """Posteriors for all the cases. `fill_gaps` trades exactness for fewer batches."""
        given_hosts = cases.codes.get(HOST, np.full(len(cases), -1))
        for given in np.unique(given_hosts):
            rows = np.flatnonzero(given_hosts == given)
            hosts = range(len(self.scales)) if given < 0 else [given]
            own = cases.select(rows)
            scaled = {h: self.scales[h].standardise(own) for h in hosts}
            seen = ~np.isnan(reduce(np.add, (values for values, _ in scaled.values())))
            if fill_gaps:
                seen = self._whole_layers(seen, cases.positions)
            has_load = ~np.isnan(cases.load[rows]) & self.load_scale.known
            patterns: dict[tuple[bytes, bool], list[int]] = {}
            for row, key in enumerate(zip(map(bytes, seen), has_load, strict=True)):
                patterns.setdefault(key, []).append(row)
            for (_, with_load), alike in patterns.items():
                at = np.ix_(alike, seen[alike[0]])
                part = {h: np.nan_to_num([v[at], far[at]]) for h, (v, far) in scaled.items()}
                chosen = cases.select(rows[alike]).only(seen[alike[0]])
                yield self._batch(rows[alike], chosen, part, with_load)

    def _whole_layers(self, seen: np.ndarray, positions: np.ndarray) -> np.ndarray:
        filled = seen.copy()
        for members in self.molecules.by_layer.values():
            layer = np.isin(positions, members)
            own = seen[:, layer]
            filled[:, layer] = own.any(axis=1, keepdims=True) & own.any(axis=0)
        return filled

    def _batch(
        self, rows: np.ndarray, cases: Cases, scaled: dict[int, np.ndarray], with_load: bool
    ) -> Batch:
        log_prior = self.parameters.discrete.log_prior(cases.codes, len(cases))
        load, load_outside, load_scale = None, np.zeros(len(cases)), np.zeros(1)
        if with_load:
            load, far = self.load_scale.standardise(cases.load)
            load_outside = np.where(np.isfinite(log_prior).any(1), far, 1).min(axis=(1, 2))
            load_scale = -np.log(self.load_scale.range.spread).reshape(self.load_scale.shape)
        spreads = np.array([scale.range.spread[cases.positions] for scale in self.scales])
        evidence = Evidence(
            log_prior,
            cases.positions,
            {host: part[0] for host, part in scaled.items()},
            load,
            cases.activities,
            -np.nansum(np.log(spreads), axis=1),
            load_scale,
        )
        outside = min((part[1] for part in scaled.values()), key=np.sum)
        return Batch(rows, cases, infer(self.parameters, evidence), outside, load_outside)
