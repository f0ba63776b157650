"""Evidence as users give it (names, their own units, `low` and `high`) turned into cases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.analysis.new_samples import cases_of, matching_hosts
from modeling.errors import InputError
from modeling.inference.discrete import HOST, OUTCOME, PATHOGEN
from modeling.inference.predictor import Predictor
from modeling.learning.modules import Modules
from modeling.study import model_name
from modeling.study.aliases import Aliases
from modeling.study.cases import Cases
from modeling.study.clinical import sheet_numbers
from modeling.study.clock import Clock
from modeling.study.coding import numbered, state_codes
from modeling.study.scaling import HIGH, LIMIT, LOW
from modeling.study.study import Study
from modeling.study.times import read_time
from modeling.wording import examples

Value = float | str
LOAD, TIME = "load", "time"
MODULE = "module:"
MARKS = {"low": 1, "high": 2}  # rows of Range.marks


@dataclass(frozen=True, eq=False)
class Reader:
    predictor: Predictor
    modules: Modules
    labels: dict[str, str]  # outcome -> the user's own word
    clock: Clock | None  # None for a model without time
    matching: pd.DataFrame | None  # each host's own names, in a model of several species
    aliases: Aliases  # the ids and former symbols of the fitted files

    @property
    def main_host(self) -> int:
        return self.predictor.target

    @property
    def hosts(self) -> tuple[str, ...]:
        return self.predictor.parameters.discrete.variables[HOST].states

    def own_names(self, table: pd.DataFrame, host: int) -> pd.Series:
        """What a host calls the molecules of a `table`."""
        if self.matching is None:
            return table["molecule"]
        own = self.matching[self.matching["host"] == self.hosts[host]]
        return table["id"].map(own.groupby("id")["name"].agg(" + ".join)).fillna(table["molecule"])

    def find(self, name: str, host: int | None = None) -> int:
        """The molecule that a name means, under the model's symbols or a host's own."""
        molecules, own = self.predictor.molecules, None if host is None else self.hosts[host]
        name = self.aliases.name_of(name)
        return molecules.find(
            name if self.matching is None else model_name(name, own, molecules, self.matching)
        )

    def find_in(self, name: str, host: int) -> int:
        """As `find`, for a molecule whose level in this host is wanted."""
        position = self.find(name, host)
        if len(self.hosts) > 1 and not self.predictor.scales[host].varied[position]:
            raise InputError(f"{name} was not measured in {self.hosts[host]}. Choose another host.")
        return position

    def table(self, positions: np.ndarray) -> pd.DataFrame:
        """The columns that say which molecules these are."""
        molecules = self.predictor.molecules
        columns = {"molecule": molecules.labels, "layer": molecules.layers, "id": molecules.ids}
        return pd.DataFrame(
            {k: [v[i] for i in positions.tolist()] for k, v in columns.items()}, dtype=str
        )

    def state(self, variable: str, value: Value) -> int:
        variables = self.predictor.parameters.discrete.variables
        states = self.adjusted.get(variable) or variables[variable].states
        if variable == HOST and (fitting := matching_hosts(str(value), states)):
            return self.main_host if self.main_host in fitting else fitting[0]
        own_words = (
            [self.labels.get(state, state) for state in states] if variable == OUTCOME else states
        )
        for spellings in (states, own_words):
            if (code := state_codes(pd.Series([value]), spellings)[0]) >= 0:
                return int(code)
        raise InputError(
            f"The model knows no {variable} '{value}'. It knows {examples(states, 12)}."
        )

    def module(self, name: str) -> int | None:
        """The module that `M3` or `module:M3` means; a molecule of that name comes first."""
        if self.predictor.molecules.matches(name) or self.aliases.meant(name):
            return None
        names = [module.casefold() for module in self.modules.names]
        wanted = name.strip().casefold().removeprefix(MODULE)
        return names.index(wanted) if wanted in names else None

    def typed(self, evidence: Mapping[str, Value]) -> Cases:
        """One case. A value of None or NaN is not measured."""
        variables = {name.casefold(): name for name in self.predictor.parameters.discrete.variables}
        adjusted = {name.casefold(): name for name in self.adjusted}
        codes, load, time, columns, rest = {}, None, np.nan, {}, {}
        for name, value in evidence.items():
            if value is None or value != value:
                continue
            key = name.strip().casefold()
            if key in variables:
                codes[variables[key]] = self.state(variables[key], value)
            elif key in adjusted:
                columns[adjusted[key]] = value
            elif key == TIME:
                time = self.time(value)
            elif key == LOAD:
                load = value
            else:
                rest[name] = value
        if HOST not in codes and any(_mark(value) for value in [load, *rest.values()]):
            codes[HOST] = self.main_host  # low and high are different amounts in each host
        host = codes.get(HOST, self.main_host)
        terms = self._terms(columns, host, all(map(_mark, rest.values())))
        values, activities = self._amounts(rest, host, None if terms is None else terms[0])
        positions = np.array(sorted(values), dtype=int)
        return Cases(
            positions,
            np.array([[values[i] for i in positions.tolist()]]),
            np.array([self._load(load, codes.get(PATHOGEN), host)]),
            {name: np.array([code]) for name, code in codes.items()},
            np.array([time]),
            np.zeros(1, int),
            activities,
            terms,
        )

    @property
    def adjusted(self) -> dict[str, tuple[str, ...]]:
        return self.predictor.covariates.levels if self.predictor.covariates else {}

    def _terms(self, columns: dict[str, Value], host: int, only_marks: bool) -> np.ndarray | None:
        """Low and high mean the same in every batch, so with those alone none needs giving."""
        if (adjustment := self.predictor.scales[host].adjustment) is None:
            return None
        for name, value in columns.items():
            if self.adjusted[name]:
                self.state(name, value)
            else:
                _number(name, value)
        terms = adjustment.covariates.read(pd.DataFrame([columns], index=[0]))
        return np.where(only_marks & np.isnan(terms), adjustment.usual, terms)

    def time(self, value: Value) -> float:
        if self.clock is None:
            raise InputError(
                "The model was fitted without time, so it cannot use one. Leave it out."
            )
        return read_time(value, self.clock.unit)

    def course(
        self, evidence: Mapping[str, Value], earlier: Sequence[Mapping[str, Value]]
    ) -> Cases:
        """One subject's earlier visits, and then the present one."""
        discrete = {name.casefold() for name in self.predictor.parameters.discrete.variables}
        states = {
            n: v
            for visit in (*earlier, evidence)
            for n, v in visit.items()
            if n.casefold() in discrete
        }
        visits = [self.typed({**visit, **states}) for visit in (*earlier, evidence)]
        cases = Cases.of_one_subject(visits)
        if earlier and np.isnan(cases.times).any():
            raise InputError(
                "With earlier visits, every visit needs a time. Give the missing ones."
            )
        if cases.times.max() > cases.times[-1]:
            raise InputError("An earlier visit has a time after the present one. Correct its time.")
        if any(visit.activities for visit in visits[:-1]):
            raise InputError(
                "A module can be set only at the present visit. Give molecules instead."
            )
        return cases

    def clamps(self, clamps: Mapping[str, Value], host: int) -> tuple[dict[int, float], ...]:
        """Standardised levels of molecules, and of modules."""
        values, activities = self._amounts(clamps, host)
        positions = np.array(list(values), dtype=int)
        clamped = Cases.of_values(np.array([list(values.values())]), positions)
        scaled, outside = self.predictor.scales[host].standardise(clamped)
        for position in positions[np.isnan(scaled[0])]:
            name = self.predictor.molecules.labels[position]
            raise InputError(f"{name} never varied in this host's training data. Choose another.")
        for position in positions[outside[0] >= 1]:
            name = self.predictor.molecules.labels[position]
            raise InputError(
                f"{name} was never near {values[position]:g} in training, so the model cannot say "
                "what would follow. Give a value in the table's units, or low or high."
            )
        return dict(zip(values, scaled[0], strict=True)), activities

    def _amounts(
        self, given: Mapping[str, Value], host: int, terms: np.ndarray | None = None
    ) -> tuple[dict[int, float], ...]:
        """Molecules' values in the user's units, and modules' activities."""
        molecules, scale = self.predictor.molecules, self.predictor.scales[host]
        values: dict[int, float] = {}
        activities: dict[int, float] = {}
        for name, value in self.aliases.typed(given).items():
            found = molecules.matches(name)
            if not found and (module := self.module(name)) is not None:
                activities[module] = self._activity(module, name, value)
                continue
            plain = len(found) == 1 and self.matching is None
            position = found[0] if plain else self.find(name, host)
            if position in values:
                raise InputError(f"{molecules.labels[position]} is given twice. Keep one value.")
            if mark := _mark(value):
                at = np.array([position])
                value = scale.restore(scale.range.marks[mark, at], at, terms)[0]
            elif not found:
                self._refuse_part(name, position, host)
            values[position] = _number(name, value)
        return values, activities

    def _refuse_part(self, name: str, position: int, host: int) -> None:
        """One paralog's value is not that of the gene it was merged into."""
        merged = self.table(np.array([position]))
        if " + " in (parts := self.own_names(merged, host)[0]):
            raise InputError(
                f"{name} was merged with others ({parts}). Give their counts added up, or other "
                f"values averaged, as {merged['molecule'][0]}."
            )

    def _activity(self, module: int, name: str, value: Value) -> float:
        if mark := _mark(value):
            return float(
                np.quantile(self.modules.clusters.activities[module], (LOW, HIGH)[mark - 1])
            )
        if abs(activity := _number(name, value)) > LIMIT:
            raise InputError(
                f"{name} is a module, measured in standard deviations. "
                f"Give a value from -{LIMIT:g} to {LIMIT:g}, or low or high."
            )
        return activity

    def _load(self, value: Value | None, pathogen: int | None, host: int) -> float:
        scale = self.predictor.load_scale
        if value is None:
            return np.nan
        if not scale.known:
            raise InputError(
                "The model was fitted without a load, so it cannot use one. Leave it out."
            )
        if mark := _mark(value):
            if pathogen is None and scale.shape[0] > 1:
                raise InputError(
                    f"A {value} load differs between pathogens. Give the pathogen too."
                )
            return float(scale.marks(pathogen or 0, host)[mark])
        return _number(LOAD, value)

    def study(self, study: Study) -> tuple[Cases, dict[str, np.ndarray]]:
        return cases_of(study, self.predictor, self.clock, self.aliases)

    def visits_of(
        self, study: Study, sample: str
    ) -> tuple[dict[str, Value], list[dict[str, Value]]]:
        """A sample as evidence, and its subject's other samples up to its time."""
        subjects = numbered(study.column("subject"))
        own = study.select(subjects == subjects[study.samples.index.get_loc(sample)])
        cases, present = self.study(own)[0], own.samples.index.get_loc(sample)
        names = [self.predictor.molecules.ids[i] for i in cases.positions.tolist()]
        variables = self.predictor.parameters.discrete.variables

        def evidence(row: int) -> dict[str, Value]:
            given: dict[str, Value] = dict(zip(names, cases.values[row].tolist(), strict=True))
            given[LOAD] = float(cases.load[row]) if self.predictor.load_scale.known else np.nan
            given[TIME] = float(cases.times[row])
            given |= {n: variables[n].states[c[row]] for n, c in cases.codes.items() if c[row] >= 0}
            for name, levels in self.adjusted.items():
                cell = own.column(name).iloc[[row]]
                code = state_codes(cell, levels)[0]
                given[name] = (
                    (levels[code] if code >= 0 else np.nan)
                    if levels
                    else float(sheet_numbers(cell)[0])
                )
            return {name: value for name, value in given.items() if value == value}

        rows = np.argsort(cases.times, kind="stable")
        rows = rows[(cases.times[rows] <= cases.times[present]) & (rows != present)]
        return evidence(present), [evidence(row) for row in rows]


def _mark(value: Value | None) -> int | None:
    return MARKS.get(value.strip().casefold()) if isinstance(value, str) else None


def _number(name: str, value: Value) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = np.nan
    if not -np.inf < number < np.inf:
        raise InputError(
            f"{name} = '{value}' is not a value. Give a number such as 7.5, low or high."
        )
    return number
