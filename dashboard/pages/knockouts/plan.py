"""A planned experiment as it is kept in the address, and its result."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from dashboard.components.question import INCOMPLETE, Question
from dashboard.components.variable_search import describe
from dashboard.workspace import Project
from modeling import InputError, Model, Study
from modeling.analysis.knockouts import Experiment, Knockout

Edge = tuple[str, str]
Level = Literal["low", "high"]
_CUTS, _CLAMPS = TypeAdapter(tuple[Edge, ...]), TypeAdapter(dict[str, Level])


@dataclass(frozen=True)
class Plan:
    start: Question
    cuts: tuple[Edge, ...]
    clamps: dict[str, Level]

    @classmethod
    def of(cls, query: Mapping[str, Any]) -> "Plan":
        try:
            cuts = _CUTS.validate_json(query.get("cut", "[]"))
            return cls(Question.of(query), cuts, _CLAMPS.validate_json(query.get("hold", "{}")))
        except ValidationError:
            raise InputError(INCOMPLETE) from None

    def query(self) -> dict[str, Any]:
        changes = {"cut": self.cuts, "hold": self.clamps}
        packed = {key: json.dumps(v, separators=(",", ":")) for key, v in changes.items() if v}
        return self.start.query() | packed

    def by_id(self, model: Model) -> "Plan":
        """With names as the graph has them, since an address may be written by hand."""
        cuts = tuple((describe(model, a)[0], describe(model, b)[0]) for a, b in self.cuts)
        clamps = {describe(model, name)[0]: level for name, level in self.clamps.items()}
        return Plan(self.start, cuts, clamps)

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
        return self.experiment(project).run(self.cuts, self.clamps)


@lru_cache(maxsize=4)
def _experiment(model: Model, study: Study, start: Question) -> Experiment:
    return model.experiment(start.evidence(model, study), start.visits(model, study))
