"""A planned experiment as it is kept in the address, and its result."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import Field, TypeAdapter, ValidationError

from dashboard.components.question import INCOMPLETE, Question
from dashboard.components.variable_search import describe
from dashboard.workspace import Project
from modeling import InputError, Model, Study
from modeling.analysis.knockouts import Experiment, Knockout
from modeling.cache import bounded

Edge = tuple[str, str]
Level = Literal["low", "high"]
_CUTS, _CLAMPS = TypeAdapter(tuple[Edge, ...]), TypeAdapter(dict[str, Level])
_DOSE: TypeAdapter[int] = TypeAdapter(Annotated[int, Field(ge=1, le=100)])
FULL_DOSE = 100


@dataclass(frozen=True)
class Plan:
    start: Question
    cuts: tuple[Edge, ...]
    clamps: dict[str, Level]
    dose: int = FULL_DOSE  # percent
    cohort: bool = False  # run in every sample; the graph then shows the average host

    @classmethod
    def of(cls, query: Mapping[str, Any]) -> "Plan":
        try:
            cuts = _CUTS.validate_json(query.get("cut", "[]"))
            clamps = _CLAMPS.validate_json(query.get("hold", "{}"))
            dose = _DOSE.validate_python(query.get("dose", FULL_DOSE))
            cohort = bool(query.get("cohort"))
            return cls(Question() if cohort else Question.of(query), cuts, clamps, dose, cohort)
        except ValidationError:
            raise InputError(INCOMPLETE) from None

    def query(self) -> dict[str, Any]:
        changes = {"cut": self.cuts, "hold": self.clamps}
        packed = {key: json.dumps(v, separators=(",", ":")) for key, v in changes.items() if v}
        packed |= {"dose": str(self.dose)} if self.dose != FULL_DOSE else {}
        return ({"cohort": "1"} if self.cohort else self.start.query()) | packed

    def by_id(self, model: Model) -> "Plan":
        """With names as the graph has them, since an address may be written by hand."""
        cuts = tuple((describe(model, a)[0], describe(model, b)[0]) for a, b in self.cuts)
        clamps = {describe(model, name)[0]: level for name, level in self.clamps.items()}
        return replace(self, cuts=cuts, clamps=clamps)

    @property
    def empty(self) -> bool:
        return not (self.cuts or self.clamps)

    def cutting(self, edges: Iterable[Edge]) -> "Plan":
        return replace(self, cuts=tuple(dict.fromkeys([*self.cuts, *edges])))

    def toggling(self, edge: Edge) -> "Plan":
        if edge in self.cuts:
            return replace(self, cuts=tuple(cut for cut in self.cuts if cut != edge))
        return self.cutting([edge])

    def holding(self, name: str, level: Level | None) -> "Plan":
        others = {other: held for other, held in self.clamps.items() if other != name}
        return replace(self, clamps=others | ({name: level} if level else {}))

    def cycling(self, name: str) -> "Plan":
        """A click holds a molecule low, a second holds it high, and a third lets it go."""
        following: dict[Level | None, Level | None] = {None: "low", "low": "high", "high": None}
        return self.holding(name, following[self.clamps.get(name)])

    def experiment(self, project: Project) -> Experiment:
        return _experiment(project.model(), project.study(), self.start)

    def run(self, project: Project) -> Knockout:
        return self.experiment(project).run(self.cuts, self.clamps, self.dose / FULL_DOSE)

    def in_cohort(self, project: Project) -> pd.DataFrame:
        clamps = tuple(self.clamps.items())
        return _in_cohort(project.model(), project.study(), self.cuts, clamps, self.dose)


@bounded
def _in_cohort(
    model: Model,
    study: Study,
    cuts: tuple[Edge, ...],
    clamps: tuple[tuple[str, Level], ...],
    dose: int,
) -> pd.DataFrame:
    return model.cohort_knockout(study, cuts, dict(clamps), dose / FULL_DOSE)


@bounded
def _experiment(model: Model, study: Study, start: Question) -> Experiment:
    return model.experiment(start.evidence(model, study), start.visits(model, study))
