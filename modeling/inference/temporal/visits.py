"""From cases in the user's units to visits, and through each subject's visits in order.

A molecule's memory of the visit before uses what that visit alone says of its noise and level.
Where it was not measured, that is an expectation, whose uncertainty is not passed on.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from modeling.inference.discrete import HOST, OUTCOME, PATHOGEN
from modeling.inference.familiarity import WIDENED, familiarity
from modeling.inference.gaussian import Message
from modeling.inference.predictor import Batch, Predictor
from modeling.inference.signatures import KINDS
from modeling.inference.temperature import Calibration
from modeling.inference.temporal.dynamics import Dynamics
from modeling.inference.temporal.kalman import Step, Visit
from modeling.inference.temporal.paths import Follower
from modeling.study.cases import Cases

USABLE = 0.5  # trust below which a visit counts as missed
OVERRUN = 0.25  # of the study's length; times this far outside it are still trusted
LATE = f"This time is far outside the training study: check its unit. {WIDENED}"
SKIPPED = "An earlier visit was unlike the training data, and is left out."


@dataclass(frozen=True, eq=False)
class Moment:
    """A subject at one time, with all its visits so far."""

    rows: list[int]  # the cases at this time
    follower: Follower  # it moves on with the next moment
    measured: np.ndarray  # molecules used at any visit so far
    with_load: bool
    trust: float
    warnings: list[str]
    ballots: dict[int, np.ndarray]  # case -> kinds × outcomes, at the last time with molecules

    @property
    def votes(self) -> np.ndarray:
        """Kinds × outcomes, or one zero."""
        return np.mean([*self.ballots.values()] or [np.zeros((len(KINDS), 1))], axis=0)


class Series:
    """Cases that have times, subjects and hosts. Without a calibration, all evidence is trusted."""

    def __init__(
        self,
        predictor: Predictor,
        dynamics: Dynamics,
        cases: Cases,
        calibration: Calibration | None = None,
        *,
        fill_gaps: bool = False,
    ) -> None:
        self.predictor, self.dynamics, self.cases = predictor, dynamics, cases
        self.batches = list(predictor.batches(replace(cases, activities={}), fill_gaps=fill_gaps))
        self.trust, self.misfit = np.ones((2, len(cases)))
        self.warnings: list[list[str]] = [[] for _ in self.trust]
        self.batch_of: dict[int, Batch] = {}
        self.votes: dict[int, np.ndarray] = {}
        for batch in self.batches:
            self.batch_of |= dict.fromkeys(batch.rows.tolist(), batch)
            self.misfit[batch.rows] = batch.misfit
            if len(batch.measured):
                self.votes |= zip(batch.rows.tolist(), predictor.votes(batch), strict=True)
            if calibration:
                familiar = familiarity(predictor, calibration, batch)
                self.trust[batch.rows] = familiar.trust
                for row, warnings in zip(batch.rows, familiar.warnings, strict=True):
                    self.warnings[row] = warnings
        self.noise, self.levels = self._traces()
        before, gaps = previous_visits(cases.subjects, cases.times)
        self.carried = dynamics.memory.carried(self.noise[:, before], self.levels[:, before], gaps)
        self.visits = {row: visit for batch in self.batches for row, visit in self._visits(batch)}

    def _traces(self) -> tuple[np.ndarray, np.ndarray]:
        """Molecules × cases: the noise terms, and the levels if there are lagged edges."""
        noise, levels = np.zeros((2, len(self.predictor.molecules), len(self.cases)))
        for batch in self.batches:
            posterior, host = batch.posterior, batch.host
            panel = posterior.panels[host]
            response, used = panel.response, self.trust[batch.rows] >= USABLE
            inputs = response.effects @ np.einsum(
                "nyph,nyphq->qn", posterior.weights, posterior.means
            )
            own = response.noise[:, None] * panel.weigh(
                panel.inputs(posterior.evidence.values[host]) - inputs
            )
            noise[:, batch.rows] = own * used
            if self.dynamics.memory.lagged.nnz:
                levels[:, batch.rows] = (
                    response.baseline[:, None] + response.wiring.downstream(inputs + own)
                ) * used
        return noise, levels

    def _visits(self, batch: Batch) -> Iterator[tuple[int, Visit]]:
        evidence, host, causes = batch.posterior.evidence, batch.host, len(self.dynamics.drift)
        said = batch.posterior.panels[host].message(
            evidence.values[host], self.carried[:, batch.rows]
        )
        precision = said.precision[:causes, :causes]
        for place, row in enumerate(batch.rows.tolist()):
            visit = Visit(float(self.cases.times[row]))
            if self.trust[row] >= USABLE:
                visit = replace(
                    visit, activities=self.cases.activities if row == len(self.cases) - 1 else {}
                )
                if len(batch.measured):
                    parts = precision, said.shift[[place], :causes], said.distance[[place]]
                    visit = replace(visit, message=Message(*parts, said.log_constant))
                if evidence.load is not None:
                    scale = np.asarray(evidence.log_load_scale)[:, host]
                    visit = replace(visit, load=evidence.load[place, :, host], log_load_scale=scale)
            yield row, visit

    def moments(self) -> Iterator[Moment]:
        """Every subject at every one of its times. A case with no time stands alone."""
        times, subjects = self.cases.times, self.cases.subjects
        alone = np.where(np.isnan(times), subjects.max() + 1 + np.arange(len(times)), subjects)
        grouped = groupby(np.lexsort([times, alone]).tolist(), alone.__getitem__)
        courses = [list(rows) for _, rows in grouped]
        # Subjects seen at the same times share their covariances, so they go one after another.
        courses.sort(key=lambda rows: np.nan_to_num(times[rows], nan=np.inf).tolist())
        steps: list[Step] = []
        for rows in courses:
            host = int(self.cases.codes[HOST][rows[0]])
            follower = Follower(self.dynamics, self._start(rows[0]), host, like=steps)
            yield from self._subject(follower, rows)
            steps = follower.steps

    def _subject(self, follower: Follower, rows: list[int]) -> Iterator[Moment]:
        measured = np.zeros(len(self.predictor.molecules), bool)
        trust, with_load, skipped = 1.0, False, False
        ballots: dict[int, np.ndarray] = {}
        for time, group in groupby(rows, self.cases.times.__getitem__):
            together = list(group)
            warnings = [SKIPPED] * skipped + [
                text for row in together for text in self.warnings[row]
            ]
            for row in together:
                follower.see(visit := self.visits[row])
                if self.trust[row] >= USABLE:
                    measured[self.batch_of[row].measured] = True
                    trust = min(trust, self.trust[row])
                    with_load = with_load or visit.load is not None
                skipped |= bool(self.trust[row] < USABLE)
            in_range = _in_range(time, self.dynamics.knots)
            nothing_usable = skipped and not (with_load or measured.any())
            overall = 0.0 if nothing_usable else min(trust, in_range)
            warnings = list(dict.fromkeys(warnings + [LATE] * (in_range < 1)))
            voters = [row for row in together if row in self.votes and self.trust[row] >= USABLE]
            ballots = {row: self.votes[row] for row in voters} or ballots
            used = np.flatnonzero(measured)
            yield Moment(together, follower, used, with_load, overall, warnings, ballots)

    def _start(self, row: int) -> np.ndarray:
        """Phases × pathogens, given the subject's discrete evidence."""
        discrete, phases = self.predictor.parameters.discrete, self.dynamics.phases
        known = {name: codes[row] for name, codes in self.cases.codes.items() if codes[row] >= 0}
        ratios = discrete.joint([OUTCOME, PATHOGEN], known) / discrete.joint([OUTCOME], {})[:, None]
        start = phases.initial[:, None] * ratios[phases.outcome]
        return start / start.sum()


def _in_range(time: float, knots: np.ndarray) -> float:
    beyond = max(knots[0] - time, time - knots[-1]) / np.ptp(knots)
    return 1.0 if np.isnan(time) else float(np.clip(2 - beyond / OVERRUN, 0, 1))


def previous_visits(subjects: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's last one at an earlier time, and the gap to it, which is infinite if none."""
    before, gaps = np.arange(len(times)), np.full(len(times), np.inf)
    order = np.lexsort([times, subjects])
    for last, row in pairwise(order):
        if subjects[last] == subjects[row] and times[last] < times[row]:
            before[row], gaps[row] = last, times[row] - times[last]
        elif subjects[last] == subjects[row] and times[last] == times[row]:
            before[row], gaps[row] = before[last], gaps[last]
    return before, gaps
