"""Calibrated answers at one moment of a time course."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from modeling.inference.discrete import OUTCOME
from modeling.inference.heat import Heat, mix_of, temperatures
from modeling.inference.parameters import Parameters
from modeling.inference.posterior import Scores, infer, normalise
from modeling.inference.predictor import Predictor
from modeling.inference.temperature import COURSE, Calibration, Curve, question
from modeling.inference.temporal.dynamics import Dynamics
from modeling.inference.temporal.table import PathTable
from modeling.inference.temporal.visits import USABLE, Moment, Series
from modeling.inference.verdict import Verdict


@dataclass(frozen=True, eq=False)
class Call:
    """What a subject's visits so far say. It stays valid when the subject moves on."""

    curve: Curve | None
    heat: Heat
    table: PathTable
    scores: Scores
    weights: np.ndarray  # outcomes × ways, calibrated
    states: np.ndarray  # outcomes × ways; the state now on each way
    apart: float  # how far outcomes have parted by now, from 0 to 1

    @classmethod
    def of(cls, predictor: Predictor, calibration: Calibration, moment: Moment) -> "Call":
        follower, visit = moment.follower, moment.follower.steps[-1].visit
        target = OUTCOME if np.isnan(visit.time) else COURSE
        curve = calibration.curves.get(question(target, load=moment.with_load, other=False))
        gaps = predictor.separation[0, follower.host]
        drawn = temperatures(predictor, curve, moment.measured, gaps, len(visit.activities))
        heat = Heat(
            calibration, drawn, np.array([moment.trust]), (mix_of(curve) @ moment.votes)[None]
        )
        paths = follower.paths
        phases = follower.dynamics.phases
        table = PathTable.eventual(paths, phases, follower.start.shape[1])
        states = phases.state[paths.phases[table.path, -1]]
        scores = table.scores(paths)
        sizes = np.square(follower.dynamics.by_phase[follower.host]).sum(axis=1)
        so_far = (normalise(table.log_prior) * sizes[paths.phases[table.path, -1]]).sum(axis=1)
        apart = so_far.max() / sizes.max().clip(1e-12)
        return cls(curve, heat, table, scores, heat.weights(scores)[0], states, apart)

    def intervals(self, doubts: np.ndarray) -> np.ndarray:
        """(Low, high) × 1 × outcomes. Doubt about their means counts only once they part."""
        return self.heat.intervals(self.scores, doubts * self.apart, mix_of(self.curve)[None])

    @property
    def eventual(self) -> np.ndarray:
        return self.weights.sum(axis=1)

    @property
    def now(self) -> np.ndarray:
        return np.bincount(self.states.ravel(), self.weights.ravel(), len(self.weights))


@dataclass(frozen=True, eq=False, kw_only=True)
class TimeVerdict(Verdict):
    """The last visit as a static question, with the paths so far in the pathogens' place.

    Contributions, expected values and knockouts then work as they do without time.
    """

    call: Call
    moment: Moment
    gaps: np.ndarray  # the molecules' separations
    doubts: np.ndarray
    replicates: list[np.ndarray]  # the votes of the subject's other samples at this time

    @classmethod
    def of(cls, series: Series, calibration: Calibration) -> "TimeVerdict":
        """At the series' last case, which must also be its latest."""
        *_, moment = series.moments()
        row, follower = len(series.cases) - 1, moment.follower
        call, host = Call.of(series.predictor, calibration, moment), follower.host
        static, own = series.predictor.parameters, series.cases.select(np.array([row]))
        if series.trust[row] < USABLE:
            own = replace(own, values=own.values * np.nan, load=own.load * np.nan, activities={})
        (batch,) = series.predictor.batches(own)
        step, before, table = follower.steps[-1], follower.expected, call.table
        where = before.time, before.phases[:, -1], before.pathogen
        usual = np.stack(
            [series.dynamics.means(*where, h) for h in range(len(static.responses))], 1
        )
        means = (usual + (before.drift @ step.persistence.T)[:, None])[table.path]
        responses = list(static.responses)
        if (carried := series.carried[:, row]).any():
            responses[host] = replace(
                responses[host], intercepts=responses[host].intercepts + carried
            )
        parameters = _padded(static, means, np.array([step.before] * len(means)))
        parameters = replace(parameters, responses=tuple(responses))
        evidence = batch.posterior.evidence
        only_host = np.where(np.arange(len(responses)) == host, 0, -np.inf)
        load_scale = (
            0.0 if evidence.load is None else np.asarray(evidence.log_load_scale)[table.pathogens]
        )
        evidence = replace(
            evidence,
            log_prior=table.log_prior[None, :, :, None] + only_host,
            load=None if evidence.load is None else evidence.load[:, table.pathogens],
            log_value_scale=before.molecules[table.path][..., None],
            log_load_scale=before.load[table.path][..., None] + load_scale,
        )
        return cls(
            replace(series.predictor, parameters=parameters),
            calibration,
            replace(batch, posterior=infer(parameters, evidence)),
            call=call,
            moment=moment,
            gaps=series.predictor.separation[0, host],
            doubts=series.predictor.doubts(batch),
            replicates=[v for r, v in moment.ballots.items() if r != row and r in moment.rows],
        )

    @property
    def warnings(self) -> list[str]:
        return self.moment.warnings

    def curve(self, *, other: bool = False) -> Curve | None:
        return self.call.curve

    @cached_property
    def heat(self) -> Heat:
        used = np.zeros(len(self.gaps), bool)
        used[self.moment.measured] = used[self.batch.measured] = True
        measured, modules = np.flatnonzero(used), len(self.batch.cases.activities)
        drawn = temperatures(self.predictor, self.call.curve, measured, self.gaps, modules)
        if not len(self.batch.measured):
            return replace(self.call.heat, drawn=drawn)
        votes = self.mixes @ sum(self.replicates, self.predictor.votes(self.batch)[0])
        return replace(self.call.heat, drawn=drawn, votes=votes)

    @cached_property
    def mixes(self) -> np.ndarray:
        return mix_of(self.call.curve)[None] / (1 + len(self.replicates))

    @cached_property
    def intervals(self) -> np.ndarray:
        return self.call.intervals(self.doubts)

    @property
    def pathogens(self) -> np.ndarray:
        return self.call.table.pathogens

    def pathogen_probabilities(self) -> np.ndarray:
        return np.bincount(self.pathogens, self.call.weights.sum(axis=0))

    def now(self) -> np.ndarray:
        return self.call.now


def snapshot(static: Parameters, dynamics: Dynamics, time: float = np.nan) -> Parameters:
    """One Gaussian for each label, at this time or averaged over times alike for all labels."""
    phases = dynamics.phases
    times = dynamics.knots if np.isnan(time) else np.array([time])
    shares = dynamics.time_weights if np.isnan(time) else np.ones(1)
    reached = np.array([phases.initial @ phases.transition(dynamics.knots[0], t) for t in times])
    when, phase = np.indices(reached.shape).reshape(2, -1)
    hosts = range(len(dynamics.course))
    points = np.array([dynamics.means(times[when], phase, 0 * phase, host) for host in hosts])
    means, covariances = [], []
    for outcome in np.unique(phases.outcome):
        within = normalise(
            np.where(phases.outcome == outcome, np.log(reached.clip(1e-300)), -np.inf)
        )
        weights = (shares[:, None] * within).ravel()
        means.append(weights @ points)
        offsets = points - means[-1][:, None]
        spread = (offsets.swapaxes(1, 2) * weights @ offsets).mean(axis=0)
        covariances.append(dynamics.drift_covariance + dynamics.noise_covariance + spread)
    shifts = (dynamics.by_pathogen - dynamics.by_pathogen[0])[:, None]
    return _padded(static, np.array(means)[:, None] + shifts, np.array(covariances))


def _padded(static: Parameters, means: np.ndarray, covariances: np.ndarray) -> Parameters:
    """With time nothing acts on molecules directly, so the indicators are left at zero."""
    extra = static.responses[0].effects.shape[1] - means.shape[-1]
    means = np.pad(means, [(0, 0)] * 3 + [(0, extra)])
    return replace(
        static, means=means, covariances=np.pad(covariances, [(0, 0), (0, extra), (0, extra)])
    )
