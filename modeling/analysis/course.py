"""One subject's past and future, and each outcome's usual course."""

import numpy as np
import pandas as pd

from modeling.analysis.answer import BAND
from modeling.analysis.questions import LOAD, Reader
from modeling.errors import InputError
from modeling.inference.discrete import HOST, OUTCOME, PATHOGEN
from modeling.inference.gaussian import blend
from modeling.inference.temperature import Calibration
from modeling.inference.temporal.dynamics import Dynamics
from modeling.inference.temporal.kalman import Visit, smooth
from modeling.inference.temporal.verdicts import Call, snapshot
from modeling.inference.temporal.visits import USABLE, Series
from modeling.study.cases import Cases

ENDS = ["expected", "low", "high"]


class Course:
    """`eventual` and `now` are calibrated probabilities by state, as of the latest visit.

    `states` has a row for each visit and each later time of the study: `time`, `seen`, and a column
    for each state. `onset` is the chance, by time, that the first state other than tolerant shows
    then; what it lacks of one is the chance that none ever does.
    """

    def __init__(
        self, reader: Reader, dynamics: Dynamics, calibration: Calibration, cases: Cases
    ) -> None:
        if not len(cases):
            raise InputError(
                "The subject has no sample with a time up to then. Choose a later time."
            )
        self._reader, self._dynamics = reader, dynamics
        self._series = Series(
            reader.predictor,
            dynamics,
            cases.select(np.argsort(cases.times, kind="stable")),
            calibration,
        )
        *_, moment = self._series.moments()
        names = reader.predictor.parameters.discrete.variables[OUTCOME].states
        call, follower = Call.of(reader.predictor, calibration, moment), moment.follower
        self.eventual = dict(zip(names, call.eventual.tolist(), strict=True))
        self.now = dict(zip(names, call.now.tolist(), strict=True))
        self.warnings = moment.warnings
        for time in dynamics.knots[dynamics.knots > cases.times.max()]:
            follower.see(Visit(float(time)))
        call, paths = Call.of(reader.predictor, calibration, moment), follower.paths
        self._weights = np.bincount(call.table.path.ravel(), call.weights.ravel(), len(paths))
        self._host = follower.host
        self._pathogen = int(np.bincount(paths.pathogen, self._weights).argmax())
        self._times = times = np.array([step.visit.time for step in follower.steps])
        means = [
            dynamics.means(np.array([t]), own, paths.pathogen, self._host)
            for t, own in zip(times, paths.phases.T, strict=True)
        ]
        self._causes, self._covariances = smooth(follower.steps, np.array(means), paths.pathogen)
        shown = dynamics.phases.state[paths.phases]
        self.states = self._by_time(
            np.tensordot(self._weights, np.eye(len(names))[shown], 1), list(names)
        )
        begun = self._weights @ np.maximum.accumulate(shown > 0, axis=1)
        self.onset = pd.Series(np.diff(begun, prepend=0).clip(0), times).groupby(level=0).sum()

    @property
    def likely_onset(self) -> float | None:
        """The median time of onset; None if no onset is the likelier."""
        if self.onset.sum() < 0.5:
            return None
        return float((self.onset.cumsum() >= self.onset.sum() / 2).idxmax())

    def levels(self, name: str) -> pd.DataFrame:
        """time, seen, expected, low, high (90%), measured: a module's, molecule's or load's."""
        readout = Readout(self._reader, name, self._host, self._pathogen)
        seen = len(self._series.cases)
        means = readout.offset + self._causes @ readout.slopes
        variances = readout.noise + self._covariances @ readout.slopes @ readout.slopes
        if readout.molecule is not None:
            means += self._remembered(readout)[:, None]
        mean, variance = blend(self._weights, means.T, variances[None])
        bands = readout.restore(mean + BAND * np.sqrt(variance.clip(0)))
        measured = np.append(readout.measured(self._series), np.full(len(mean) - seen, np.nan))
        return self._by_time(np.column_stack([*bands, measured]), [*ENDS, "measured"])

    def _remembered(self, readout: "Readout") -> np.ndarray:
        """What the molecule owes at each time to the visit before, seen or forecast."""
        series, response, seen = self._series, readout.response, len(self._series.cases)
        inputs, noise, levels = [*series.carried.T], series.noise[:, [-1]], series.levels[:, [-1]]
        for causes, gap in zip(self._causes[seen:], np.diff(self._times)[seen - 1 :], strict=True):
            carried = self._dynamics.memory.carried(noise, levels, np.array([gap]))
            noise = self._dynamics.memory.carried(noise, 0 * levels, np.array([gap]))
            driven = response.effects[:, : causes.shape[1]] @ (self._weights @ causes)
            levels = response.wiring.downstream((response.intercepts + driven)[:, None] + carried)
            inputs.append(carried[:, 0])
        return (response.wiring.reach[[readout.molecule]] @ np.transpose(inputs))[0]

    def _by_time(self, table: np.ndarray, columns: list[str]) -> pd.DataFrame:
        """Replicates are averaged."""
        frame = pd.DataFrame(table, columns=columns).groupby(self._times).mean()
        frame.insert(0, "seen", frame.index <= self._series.cases.times[-1])
        return frame.rename_axis("time").reset_index()


class Readout:
    """A module, a molecule or the load, as a linear function of the modules and the load."""

    def __init__(self, reader: Reader, name: str, host: int, pathogen: int) -> None:
        self.predictor, self.host, self.pathogen = reader.predictor, host, pathogen
        parameters = self.predictor.parameters
        self.response, self.offset, self.noise = parameters.responses[host], 0.0, 0.0
        self.is_load, self.molecule = name.strip().casefold() == LOAD, None
        if self.is_load and not self.predictor.load_scale.known:
            raise InputError("The model was fitted without a load, so it cannot estimate one.")
        self.cause = parameters.load if self.is_load else reader.module(name)
        if self.cause is not None:
            self.slopes = np.eye(parameters.load + 1)[self.cause]
            return
        self.molecule = reader.find_in(name, host)
        reach = self.response.wiring.reach[[self.molecule]]
        self.slopes = (reach @ self.response.effects).toarray()[0, : parameters.load + 1]
        self.offset = self.response.baseline[self.molecule]
        self.noise = ((reach * reach) @ self.response.noise)[0]

    def restore(self, scaled: np.ndarray) -> np.ndarray:
        if self.is_load:
            return self.predictor.load_scale.restore(scaled, self.pathogen, self.host)
        if self.molecule is None:
            return scaled
        return self.predictor.scales[self.host].restore(
            scaled[..., None], np.array([self.molecule])
        )[..., 0]

    def measured(self, series: Series) -> np.ndarray:
        """Each visit's own value; for a module, what that visit alone suggests."""
        if self.is_load:
            return series.cases.load
        values = np.full(len(series.cases), np.nan)
        for batch in series.batches:
            posterior = batch.posterior
            if (
                self.molecule is None
                and posterior.panels[self.host].precision[self.cause, self.cause] > 0
            ):
                values[batch.rows] = (posterior.weights * posterior.means[..., self.cause]).sum(
                    axis=(1, 2, 3)
                )
            elif self.molecule in batch.measured:
                values[batch.rows] = posterior.evidence.values[self.host][
                    :, batch.measured == self.molecule
                ][:, 0]
        usable = ~np.isnan(values) & (series.trust >= USABLE)
        return np.where(usable, self.restore(values), np.nan)


def trajectories(reader: Reader, dynamics: Dynamics, name: str, host: int) -> pd.DataFrame:
    static, rows = reader.predictor.parameters, []
    pathogens = static.discrete.joint([PATHOGEN], {HOST: host})
    readout = Readout(reader, name, host, int(pathogens.argmax()))
    if readout.is_load:  # each pathogen has its own scale
        pathogens = np.eye(len(pathogens))[readout.pathogen]
    slopes, causes = readout.slopes, slice(len(readout.slopes))
    for time, present in zip(dynamics.knots, dynamics.presence.T, strict=True):
        then = snapshot(static, dynamics, time)
        for outcome in np.flatnonzero(present):
            means = readout.offset + then.means[outcome, :, host, causes] @ slopes
            variance = readout.noise + then.covariances[outcome, causes, causes] @ slopes @ slopes
            mean, variance = blend(pathogens, means, variance + 0 * means)
            band = readout.restore(mean + BAND[:, 0] * np.sqrt(variance))
            rows.append([static.discrete.variables[OUTCOME].states[outcome], time, *band])
    return pd.DataFrame(rows, columns=[OUTCOME, "time", *ENDS])
