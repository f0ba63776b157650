"""Evidence as it is kept in the address: `sample=S1&e.RSAD2=9.5&e.pathogen=H3N2`."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from dash import dcc
from dash.development.base_component import Component
from pydantic import TypeAdapter, ValidationError

from dashboard.components.feedback import note
from dashboard.components.hosts import UNKNOWN, several_hosts
from dashboard.figures.words import chance, outcome_name
from modeling import InputError, Model, Study
from modeling.analysis.answer import Answer
from modeling.analysis.questions import LOAD, TIME, Value
from modeling.cache import bounded

PREFIX = "e."
INCOMPLETE = "The address is incomplete. Copy the whole link again."

Visit = tuple[tuple[str, Value], ...]
_VISITS = TypeAdapter(list[dict[str, Value]])


@dataclass(frozen=True)
class Question:
    given: Visit = ()
    sample: str = ""  # whose measurements fill in all that is not given
    earlier: tuple[Visit, ...] = ()  # typed, each with its time
    alone: bool = False  # without the earlier samples of the sample's subject

    @classmethod
    def of(cls, query: Mapping[str, Any]) -> "Question":
        given = [
            (key.removeprefix(PREFIX), value)
            for key, value in query.items()
            if key.startswith(PREFIX) and value not in (None, "")
        ]
        try:
            visits = _VISITS.validate_json(query.get("earlier") or "[]")
        except ValidationError:
            raise InputError(INCOMPLETE) from None
        earlier = tuple(tuple(visit.items()) for visit in visits)
        return cls(tuple(given), query.get("sample") or "", earlier, bool(query.get("alone")))

    def history(self) -> dict[str, Value]:
        """The part of the query that is about earlier visits."""
        typed = json.dumps([dict(visit) for visit in self.earlier], separators=(",", ":"))
        parts = {"earlier": typed * bool(self.earlier), "alone": "1" * self.alone}
        return {name: value for name, value in parts.items() if value}

    def at(self, time: Value | None) -> "Question":
        """The same question at another time, or at none."""
        given = {name: value for name, value in self.given if name != TIME}
        return replace(self, given=tuple((given | ({TIME: time} if time else {})).items()))

    def visits(self, model: Model, study: Study) -> list[dict[str, Value]]:
        """The earlier visits, as `Model.query` takes them."""
        followed = self.sample in study.samples.index and model.has_time and not self.alone
        own = _earlier(model, study, self.sample) if followed else []
        return [*own, *map(dict, self.earlier)]

    def answer(self, model: Model, study: Study) -> Answer:
        return _answer(self, model, study)

    def query(self) -> dict[str, Value]:
        given = {PREFIX + name: value for name, value in self.given}
        return given | self.history() | ({"sample": self.sample} if self.sample else {})

    def evidence(self, model: Model, study: Study) -> dict[str, Value]:
        if self.sample and self.sample not in study.samples.index:
            raise InputError(f"This project has no sample called '{self.sample}'.")
        measured = model.evidence_of(study, self.sample) if self.sample else {}
        given = dict(self.given)
        if given.get("host") == UNKNOWN:
            del given["host"]
        elif several_hosts(model) and not self.sample:
            measured = {"host": model.target_host}
        host = (measured | given).get("host")
        code = None if host is None else model.reader.state("host", host)
        return measured | {_spelled(model, n, code): value for n, value in given.items()}


_earlier = bounded(Model.earlier_of)


@bounded
def _answer(question: Question, model: Model, study: Study) -> Answer:
    """Kept, since the answer and the panels that explain it are asked for one after the other."""
    return model.query(question.evidence(model, study), question.visits(model, study))


def chances(shares: Mapping[str, float]) -> str:
    return ", ".join(f"{chance(share)} {state}" for state, share in shares.items())


def _spelled(model: Model, name: str, host: int | None) -> str:
    """As `evidence_of` spells it, so that a given value replaces the sample's."""
    if name not in (*model.variables, LOAD, TIME):
        with suppress(InputError):
            return model.molecules.ids[model.reader.find(name, host)]
    return name


def last_question() -> Component:
    """Carries the Ask page's question to Knockouts, within one browser tab."""
    return dcc.Store(id="last-question", storage_type="session")


def sample_choices(model: Model, study: Study) -> list[Any]:
    outcomes = study.column("outcome").map(lambda state: model.labels.get(state, state))
    return [
        {"value": sample, "label": f"{sample} · {outcome}"}
        for sample, outcome in outcomes.fillna("no outcome").items()
    ]


def training_note(model: Model, study: Study, sample: str) -> Component | None:
    """That the model has seen this sample, and what it said when it had not."""
    if sample not in model.modules.samples:
        return None
    truth = study.column("outcome")[sample]
    if truth not in model.states:
        return note(f"{sample} has no outcome in the sheet, but its values were used in the fit.")
    text = f"Its true outcome is {outcome_name(truth, model.labels)}."
    for call in model.held_out[model.held_out["sample"] == sample].to_dict("records"):
        calls = chances({state: call[f"p_{state}"] for state in model.states})
        so_far = " up to this visit" * model.has_time
        text += f" With its subject left out of the fit, its molecules{so_far} gave {calls}."
    return note(text, f"{sample} is a training sample, so this is not a held-out answer")
