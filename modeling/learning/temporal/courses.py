"""Fitting the modules' and the load's course through time, with hidden onsets by EM."""

from dataclasses import dataclass, replace

import numpy as np

from modeling.inference.discrete import HOST, OUTCOME, PATHOGEN
from modeling.inference.posterior import normalise
from modeling.inference.temporal.dynamics import Dynamics, Memory, Phases, between_knots
from modeling.learning.causes import (
    ABSENT,
    LEAST_VARIANCE,
    LOAD_WEIGHT,
    OVERALL_WEIGHT,
    STATE_WEIGHT,
    crossed,
    split_prior,
)
from modeling.learning.responses import Activities
from modeling.learning.significance import f_test
from modeling.learning.temporal import phases as switching
from modeling.learning.temporal.persistence import Block, Estimates, Visits, blocks, estimate
from modeling.learning.transfer.borrowing import Borrowing
from modeling.study.coding import Sheet

ROUNDS = (4, 4)  # of EM, before and after persistence is chosen again
BASELINE_LEVEL = 0.05


@dataclass(frozen=True)
class Columns:
    """Where each kind of predictor is in the design."""

    course: slice
    pathogen: slice
    baseline: slice  # each outcome but the first, from the start
    state: slice  # the same, after onset
    load: slice


class Courses:
    """Rows are the modules, then the load."""

    def __init__(
        self,
        activities: Activities,
        load: np.ndarray,
        sheet: Sheet,
        usual_gap: float,
        borrowing: Borrowing,
    ) -> None:
        rows = np.flatnonzero(sheet.labelled & ~np.isnan(sheet.times))
        self.sheet, self.usual_gap = sheet, usual_gap
        self.visits = visits = Visits.of(rows, sheet.subjects, sheet.times)
        self.knots = switching.choose_knots(sheet.times[rows])
        self.errors = np.append(np.ma.masked_invalid(activities.errors).mean(axis=1).filled(0), 0)
        self.measured = np.vstack([activities.estimates, load])
        self.values = self.measured.T[visits.rows]
        self.labels = sheet.shares(OUTCOME)[visits.rows] * visits.real[..., None]
        self.hidden = not sheet.labels_change
        self.weights = borrowing.weights[visits.rows[:, 0]]
        course = between_knots(np.nan_to_num(sheet.times), self.knots)[visits.rows]
        # Each host's course and effects are those shared, plus its own departure from them.
        hosts = len(sheet.states[HOST])
        self.scopes = np.hstack([np.ones((hosts, 1)), np.eye(hosts)[:, : hosts * (hosts > 1)]])
        scopes = self.scopes[sheet.codes[HOST][visits.rows]]
        self.effects = crossed(scopes, self.labels[..., 1:])
        pathogens = sheet.shares(PATHOGEN)[visits.rows]
        unknown_load = np.zeros((*visits.rows.shape, 1))
        parts = [crossed(scopes, course), pathogens, self.effects, self.effects, unknown_load]
        ends = np.cumsum([part.shape[-1] for part in parts])
        self.at = Columns(*map(slice, ends - [part.shape[-1] for part in parts], ends))
        self.design = np.concatenate(parts, axis=-1)
        shared, own = split_prior(1, borrowing.sharing)
        self.firmness = np.repeat(
            [shared] + [own] * (scopes.shape[-1] - 1), self.labels.shape[-1] - 1
        )
        self.ridge = np.full((len(self.measured), ends[-1]), STATE_WEIGHT)
        self.ridge[:, : len(self.knots)], self.ridge[:, self.at.load] = OVERALL_WEIGHT, LOAD_WEIGHT
        self.ridge[:, self.at.state] *= self.firmness
        self.ridge[:, self.at.baseline] = self.ridge[-1, self.at.load] = ABSENT
        self.switched = switching.switched(self.knots, visits.times)

    def fit(self) -> tuple[Estimates, Phases]:
        onsets = np.ones(self.switched.shape[:2])
        onsets[:, -1] = 0
        onsets /= onsets.sum(axis=1, keepdims=True)
        fitted = self._maximise(onsets, list(blocks(0 * self.values, self.visits, self.usual_gap)))
        redundancy = self._redundancy(fitted)
        if self.hidden:
            self.ridge[:, self.at.baseline] = np.outer(self._baseline_ridge(), self.firmness)
        for rounds in ROUNDS if self.hidden else [1]:
            parts = list(blocks(self._residuals(fitted), self.visits, self.usual_gap))
            for _ in range(rounds):
                fitted = self._maximise(onsets, parts)
                if self.hidden:
                    onsets = self._expect(fitted, onsets, parts, redundancy)
        if not self.hidden:
            return fitted, switching.labelled_phases(self.knots, self.visits, self.labels)
        shares = self.labels[:, 0].sum(axis=0) + 0.5
        return fitted, switching.onset_phases(
            self.knots, shares / shares.sum(), self._chances(onsets)
        )

    def _maximise(self, onsets: np.ndarray, parts: list[Block]) -> Estimates:
        doubtful = np.zeros((len(onsets), self.design.shape[-1]))
        after = np.einsum("so,sov->sv", onsets, self.switched)
        doubt = np.minimum(after[:, :, None], after[:, None]) - after[:, :, None] * after[:, None]
        if self.hidden:
            doubtful[:, self.at.state] = self.effects[:, 0]
            self.design[..., self.at.state] = self.effects * after[..., None]
        parts = [replace(b, precision=b.precision * self.weights[:, None, None]) for b in parts]
        load, last = self.values[..., -1], len(self.ridge) - 1
        only_load = [replace(b, members=np.array([last])) for b in parts if last in b.members]
        of_load = estimate(self.values, self.design, self.ridge, only_load, doubt, doubtful)
        self.design[..., -1] = np.where(
            np.isnan(load), self.design @ of_load.coefficients[-1], load
        )
        return estimate(self.values, self.design, self.ridge, parts, doubt, doubtful)

    def _expect(
        self, fitted: Estimates, onsets: np.ndarray, parts: list[Block], redundancy: float
    ) -> np.ndarray:
        """Subjects × onsets. Modules that move together count once, or noise would decide."""
        effects = self.effects[:, 0] @ fitted.coefficients[:, self.at.state].T
        state = self.design[..., self.at.state] @ fitted.coefficients[:, self.at.state].T
        unswitched, logs = np.nan_to_num(self._residuals(fitted) + state), np.zeros_like(onsets)
        for block in parts:
            own, variances = effects[:, block.members], fitted.variances[block.members]
            weighed = self.switched @ block.precision
            logs += np.einsum(
                "sor,sr->so", weighed @ unswitched[..., block.members], own / variances
            )
            logs -= (
                (weighed * self.switched).sum(axis=-1)
                * (own**2 / variances).sum(axis=1)[:, None]
                / 2
            )
        prior = self.labels[:, 0, 1:] @ self._chances(onsets)
        return normalise(np.log(prior.clip(1e-300)) + logs / redundancy)

    def _chances(self, onsets: np.ndarray) -> np.ndarray:
        return np.array(
            [switching.onset_chances(onsets[own > 0]) for own in self.labels[:, 0, 1:].T]
        )

    def _residuals(self, fitted: Estimates) -> np.ndarray:
        return self.values - self.design @ fitted.coefficients.T

    def _redundancy(self, fitted: Estimates) -> float:
        """How many modules each one is, in effect, a copy of, itself included."""
        residuals = np.nan_to_num(self._residuals(fitted)[self.visits.real])
        residuals /= np.linalg.norm(residuals, axis=0).clip(1e-12)
        rows = residuals.shape[1]
        return max(np.square(residuals.T @ residuals).sum() / rows - (rows - 1) / len(residuals), 1)

    def _baseline_ridge(self) -> np.ndarray:
        """Outcomes may differ from the start, as far as the first visits show it.

        All modules share James and Stein's shrinkage; one that stands out alone escapes it.
        """
        first = self.visits.rows[self.visits.times[:, 0] <= self.knots[0], 0]
        if len(first) < 2:
            return np.full(len(self.ridge), ABSENT)
        sheet, values = self.sheet.select(first), np.ma.masked_invalid(self.measured[:, first])
        test = f_test(
            (values - values.mean(axis=1)[:, None]).filled(0), sheet.shares(OUTCOME).T, sheet
        )
        together = 1 - test.expected / max(test.statistic.mean(), 1e-9)
        singly = 1 - test.critical(BASELINE_LEVEL / len(values)) / test.statistic.clip(1e-9)
        believed = np.maximum(together, singly).clip(1 / ABSENT)
        return STATE_WEIGHT + len(self.labels) / 4 * (1 - believed) / believed


def fit_dynamics(
    activities: Activities, load: np.ndarray, sheet: Sheet, memory: Memory, borrowing: Borrowing
) -> Dynamics:
    courses = Courses(activities, load, sheet, memory.usual_gap, borrowing)
    fitted, phases = courses.fit()
    at, slopes = courses.at, fitted.coefficients[:-1, -1]
    # A module's means include what the load's means bring.
    total = fitted.coefficients.T + np.outer(fitted.coefficients[-1], np.append(slopes, 0))

    def by_host(part: slice) -> np.ndarray:
        scoped = total[part].reshape(courses.scopes.shape[1], -1, total.shape[1])
        return np.tensordot(courses.scopes, scoped, 1)

    baseline, state = (
        np.pad(by_host(part), [(0, 0), (1, 0), (0, 0)]) for part in (at.baseline, at.state)
    )
    assert sheet.clock
    shares, real = fitted.settings[:, 0], courses.visits.real
    return Dynamics(
        clock=sheet.clock,
        phases=phases,
        presence=courses.labels[real].T @ between_knots(courses.visits.times[real], courses.knots),
        course=by_host(at.course),
        by_phase=baseline[:, phases.outcome] + state[:, phases.state],
        by_pathogen=total[at.pathogen],
        slopes=slopes,
        drift=(fitted.variances * shares).clip(1e-4),
        noise=(fitted.variances * (1 - shares) - courses.errors).clip(LEAST_VARIANCE),
        timescales=fitted.settings[:, 1] * memory.usual_gap,
        memory=memory,
    )
