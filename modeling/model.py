"""A fitted model, and the questions it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from modeling import archive
from modeling.analysis import key_molecules
from modeling.analysis.accuracy import Accuracy, accuracy, accuracy_by_time
from modeling.analysis.answer import Answer, verdict_on
from modeling.analysis.contrast import Contrast
from modeling.analysis.course import Course, trajectories
from modeling.analysis.distributions import Distribution, distribution, ranges
from modeling.analysis.knockouts import Experiment, Knockout, find_edge
from modeling.analysis.new_samples import subject_of
from modeling.analysis.perturbation import Change
from modeling.analysis.prediction import aligned, predict
from modeling.analysis.questions import Reader, Value
from modeling.analysis.species import Transfer
from modeling.analysis.support import Support
from modeling.analysis.translation import translate
from modeling.analysis.wiring_evidence import EdgeEvidence, edge_evidence, regulators
from modeling.errors import InputError
from modeling.inference.discrete import HOST, OUTCOME
from modeling.inference.hosts import as_host, host_weights
from modeling.inference.predictor import Predictor
from modeling.inference.temperature import Calibration
from modeling.inference.temporal.dynamics import Dynamics, between_knots
from modeling.inference.temporal.verdicts import snapshot
from modeling.inference.verdict import Verdict
from modeling.learning.engine import Settings, Start
from modeling.learning.modules import Modules
from modeling.molecules import Molecules
from modeling.provenance import Provenance
from modeling.study.aliases import Aliases
from modeling.study.cases import Cases
from modeling.study.study import Study
from modeling.wording import examples

if TYPE_CHECKING:
    from modeling.analysis.dependence import Dependence, Independence

Given = Mapping[str, Value] | None
Visits = Sequence[Mapping[str, Value]]


@dataclass(frozen=True, eq=False)
class Model:
    """Evidence maps names to values.

    A name is a molecule (`NAME` or `LAYER:NAME`), a module (`M3`), `load`, `pathogen`, `host`,
    `time`, `outcome` or a column that is evidence or adjusted for. A value is a number in the
    units of the user's table, `low` or `high`, or a state's name.
    """

    name: str
    settings: Settings
    predictor: Predictor  # with time, for a sample of unknown time
    dynamics: Dynamics | None  # has the time's `unit`, and the study's times as `knots`
    calibrations: tuple[Calibration, ...]  # one a host
    modules: Modules
    edges: pd.DataFrame  # those in use, by molecule id, with their standardised `weight`
    set_aside: pd.DataFrame  # the other edges, each with its `reason`
    held_out: pd.DataFrame  # the target host's: sample, subject, outcome, p_<state>, time
    transfer: Transfer | None  # what was borrowed, if there are several hosts
    matching: pd.DataFrame | None  # as `Study.matching`
    aliases: pd.DataFrame | None  # as `Study.aliases`
    labels: dict[str, str]  # outcome -> the user's own word for it
    notes: tuple[str, ...]  # what the fit did, as sentences
    provenance: Provenance
    start: Start  # for `refit`
    support: dict[str, Support]  # by the outcome ranked for; in the target host, over all times
    calibration_due: bool = False  # parameters were refitted since the held-out checks

    @property
    def molecules(self) -> Molecules:
        return self.predictor.molecules

    @property
    def variables(self) -> dict[str, tuple[str, ...]]:
        """The states of the outcome, pathogen, host and clinical columns."""
        return {name: v.states for name, v in self.predictor.parameters.discrete.variables.items()}

    @property
    def columns(self) -> dict[str, tuple[str, ...]]:
        """`variables`, and the columns adjusted for: each with its levels, or none if a number."""
        return self.variables | self.reader.adjusted

    @property
    def states(self) -> tuple[str, ...]:
        return self.variables[OUTCOME]

    @property
    def target_host(self) -> str:
        return self.variables[HOST][self.predictor.target]

    @property
    def has_load(self) -> bool:
        return self.predictor.load_scale.known

    @property
    def has_time(self) -> bool:
        return self.dynamics is not None

    @property
    def contrast(self) -> Contrast:
        return Contrast.of(self.states)

    @cached_property
    def accuracy(self) -> Accuracy | None:
        """On held-out subjects, from their molecules alone; None if there were too few."""
        return accuracy(self.held_out) if len(self.held_out) else None

    @cached_property
    def reader(self) -> Reader:
        clock = self.dynamics.clock if self.dynamics else None
        aliases = Aliases(self.aliases, self.molecules, self.matching)
        return Reader(self.predictor, self.modules, self.labels, clock, self.matching, aliases)

    def query(self, evidence: Given = None, earlier: Visits = ()) -> Answer:
        """P(outcome | evidence), and whatever else follows from the evidence.

        With time, the evidence may give a `time`, and `earlier` the same subject's earlier visits.
        """
        return self._answer(self.reader.course(evidence if evidence is not None else {}, earlier))

    def _answer(self, cases: Cases) -> Answer:
        chances = host_weights(self.predictor, cases)[-1]
        hosts = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances)]
        by_host = [(chances[host], self._verdict(as_host(cases, host), host)) for host in hosts]
        unused = cases.positions[~self.predictor.scales[hosts[0]].varied[cases.positions]]
        names = examples([self.molecules.labels[i] for i in unused])
        notes = [f"Left out, having never varied in this host's training data: {names}."]
        return Answer(self.reader, by_host, self.contrast, notes * bool(names))

    def translate(self, evidence: Given, to: str, earlier: Visits = ()) -> pd.DataFrame:
        """The profile expected in the host `to`, given another host's sample as evidence.

        molecule (in that host's symbols), layer, id, expected, low, high (90%; in its units) and
        level (standard deviations from its average), furthest from average first.
        """
        return translate(self.query(evidence, earlier), self._host(to))

    def predict(self, study: Study, *, align: bool = False) -> pd.DataFrame:
        """sample, p_<state>, their intervals and a warning. The study's outcomes are not read.

        With time, p_<state> is the eventual outcome and now_<state> the present state, from the
        subject's samples up to that time. `align` scales a cohort on its own mean and spread: it
        assumes a similar mix of outcomes.
        """
        cases, warnings = self.reader.study(study)
        predictor = self.predictor
        if align:  # every host would look alike, so an unknown one is taken for the target
            hosts = cases.codes.get(HOST, np.full(len(cases), -1))
            cases = replace(
                cases, codes=cases.codes | {HOST: np.where(hosts < 0, predictor.target, hosts)}
            )
            predictor = aligned(predictor, cases, self.settings.preparation.transforms)
        calls = predict(predictor, self.dynamics, self.calibrations, cases, warnings)
        calls.insert(0, "sample", study.samples.index)
        return calls

    def evidence_of(self, study: Study, sample: str) -> dict[str, Value]:
        """All that the model can use of one sample, apart from its outcome."""
        return self.reader.visits_of(study, sample)[0]

    def earlier_of(self, study: Study, sample: str) -> list[dict[str, Value]]:
        """The same for its subject's other samples up to its time; none in a model without time."""
        return self.reader.visits_of(study, sample)[1]

    def rank(
        self, *, state: str | None = None, host: str | None = None, time: Value | None = None
    ) -> pd.DataFrame:
        """Molecules by KL divergence, best first; at equal load where the load is known.

        For the target host over all times, `fdr` is each one's false discovery rate, and
        `rank_low` to `rank_high` holds its rank in 90% of resamples of the subjects.
        """
        return key_molecules.rank_molecules(*self._ranking(state, host, time))

    def rank_modules(
        self, *, state: str | None = None, host: str | None = None, time: Value | None = None
    ) -> pd.DataFrame:
        return key_molecules.rank_modules(*self._ranking(state, host, time))

    def experiment(self, evidence: Given = None, earlier: Visits = ()) -> Experiment:
        """A host on which to `run` knockouts and to `screen` all same-visit edges."""
        return Experiment(self.query(evidence, earlier), self.edges)

    def knockout(
        self, evidence: Given = None, cuts: Sequence[tuple[str, str]] = (), clamps: Given = None
    ) -> Knockout:
        return self.experiment(evidence).run(cuts, clamps)

    def screen(self, evidence: Given = None) -> pd.DataFrame:
        """source, target, delta_log_odds and more, for every edge cut alone; largest first."""
        return self.experiment(evidence).screen

    def cohort_knockout(
        self,
        study: Study,
        cuts: Sequence[tuple[str, str]] = (),
        clamps: Given = None,
        dose: float = 1.0,
    ) -> pd.DataFrame:
        """sample, outcome, before, after, delta_log_odds: the knockout in each sample, taken alone.

        `before` and `after` are the probability of the first outcome.
        """
        cases, rows, focus = self.reader.study(study)[0], [], self.states[0]
        changes: dict[int, Change] = {}  # by host
        for row, (sample, outcome) in enumerate(study.column(OUTCOME).items()):
            experiment = Experiment(self._answer(cases.select(np.array([row]))), self.edges)
            if not experiment.average:
                if experiment.host not in changes:
                    changes[experiment.host] = experiment.change(cuts, clamps)
                effect = experiment.effect(changes[experiment.host], dose)
                rows.append((sample, outcome, experiment.before[focus], *effect))
        return pd.DataFrame(rows, columns=["sample", OUTCOME, "before", "after", "delta_log_odds"])

    def edge(self, source: str, target: str, study: Study, *, lag: int = 0) -> EdgeEvidence:
        """An edge's fitted weight, its interval, and the study's points behind it."""
        edge = find_edge(self.molecules, self.edges[self.edges["lag"] == lag], source, target)
        activities = pd.DataFrame(self.start.settled.activities.means.T, list(self.modules.samples))
        return edge_evidence(self.reader, self.edges, edge, study, activities)

    def regulators(self, study: Study) -> pd.DataFrame:
        """module, molecule, layer, id, correlation, targets_inside, targets, chance (corrected)."""
        return regulators(self.reader, pd.concat([self.edges, self.set_aside]), study)

    def independence(self, first: str, second: str, given: Sequence[str] = ()) -> "Independence":
        """By d-separation in the whole model. Modules are hidden causes unless they are given."""
        return self.dependence.independence(first, second, given)

    def blanket(self, name: str) -> list[str]:
        """The Markov blanket: given these, nothing else says anything about `name`."""
        return self.dependence.blanket(name)

    @cached_property
    def dependence(self) -> "Dependence":
        from modeling.analysis.dependence import Dependence  # networkx is slow to import

        return Dependence(self.reader, self.edges)

    def course(self, study: Study, subject: str, until: Value | None = None) -> Course:
        """One subject from its samples up to a time: smoothed before it, and forecast beyond it."""
        cases = self.reader.study(subject_of(study, subject))[0]
        cases = cases.select(cases.times <= (np.inf if until is None else self.reader.time(until)))
        host = int(host_weights(self.predictor, cases).sum(axis=0).argmax())
        return Course(self.reader, self._dynamics(), self.calibrations[host], as_host(cases, host))

    def trajectories(self, name: str, *, host: str | None = None) -> pd.DataFrame:
        """outcome, time, expected, low, high: a module's, a molecule's or the load's usual course.

        The band holds 90% of subjects. An outcome ends where its training samples do.
        """
        return trajectories(self.reader, self._dynamics(), name, self._host(host))

    def accuracy_by_time(self) -> pd.DataFrame:
        """time and the fields of `accuracy`, wherever held-out samples of two outcomes remain."""
        return accuracy_by_time(self.held_out, self._dynamics().knots)

    def ranges(
        self, names: Sequence[str], *, pathogen: str | None = None, host: str | None = None
    ) -> pd.DataFrame:
        """least, low, typical, high and most in training, in the user's units; and `log`."""
        code = self.reader.state("pathogen", pathogen) if pathogen else None
        return ranges(self.reader, names, code, self._host(host))

    def distribution(
        self, name: str, study: Study, *, host: str | None = None, time: Value | None = None
    ) -> Distribution:
        """A molecule's or module's fitted curve in each outcome, and the study's values."""
        found = distribution(
            replace(self.reader, predictor=self._at(time)), name, study, self._host(host)
        )
        if time is None:
            return found
        times = self.reader.study(study)[0].times
        gaps = pd.Series(np.abs(times - self.reader.time(time)), study.samples.index)
        nearest = gaps.index[gaps <= gaps.min() + self._dynamics().memory.usual_gap / 4]
        return replace(found, values=found.values[found.values.index.isin(nearest)])

    def save(self, path: str | Path) -> None:
        archive.save(self, path)

    def _host(self, host: str | None) -> int:
        return self.reader.state(HOST, host) if host else self.reader.main_host

    def _ranking(
        self, state: str | None, host: str | None, time: Value | None
    ) -> tuple[Predictor, Calibration, Modules, Contrast, int, Support | None]:
        focus = self.states[self.reader.state(OUTCOME, state)] if state else None
        contrast = Contrast.of(self.states, focus)
        code = self._host(host)
        described = time is None and code == self.predictor.target
        support = self.support.get(self.states[contrast.focus]) if described else None
        return self._at(time), self.calibrations[code], self.modules, contrast, code, support

    def _dynamics(self) -> Dynamics:
        if self.dynamics is None:
            raise InputError(
                "The model was fitted without time. Fit it on a sheet with a time column."
            )
        return self.dynamics

    def _at(self, time: Value | None) -> Predictor:
        if time is None:
            return self.predictor
        moment, dynamics = self.reader.time(time), self._dynamics()
        if not (
            dynamics.presence @ between_knots(np.array([moment]), dynamics.knots)[0]
        ).all() or not (dynamics.knots[0] <= moment <= dynamics.knots[-1]):
            seen = dynamics.knots[dynamics.presence.all(axis=0)]
            raise InputError(
                f"Not every outcome was sampled at time {moment:g}, so they cannot be compared "
                f"there. Choose among {examples((f'{t:g}' for t in seen), 16) or 'no times'}."
            )
        return replace(
            self.predictor, parameters=snapshot(self.predictor.parameters, dynamics, moment)
        )

    def _verdict(self, cases: Cases, host: int) -> Verdict:
        return verdict_on(cases, self.predictor, self.dynamics, self.calibrations[host])


def load_model(path: str | Path) -> Model:
    return archive.load(Model, path)
