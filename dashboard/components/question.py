"""Evidence as it is kept in the address: `sample=S1&e.RSAD2=9.5&e.pathogen=H3N2`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from dash import dcc
from dash.development.base_component import Component

from dashboard.components.feedback import note
from dashboard.figures.words import chance, outcome_name
from modeling import InputError, Model, Study
from modeling.analysis.questions import Value

PREFIX = "e."


@dataclass(frozen=True)
class Question:
    given: tuple[tuple[str, Value], ...] = ()
    sample: str = ""  # whose measurements fill in all that is not given

    @classmethod
    def of(cls, query: Mapping[str, Any]) -> "Question":
        given = [
            (key.removeprefix(PREFIX), value)
            for key, value in query.items()
            if key.startswith(PREFIX) and value not in (None, "")
        ]
        return cls(tuple(given), query.get("sample") or "")

    def query(self) -> dict[str, Value]:
        given = {PREFIX + name: value for name, value in self.given}
        return given | ({"sample": self.sample} if self.sample else {})

    def evidence(self, model: Model, study: Study) -> dict[str, Value]:
        if self.sample and self.sample not in study.samples.index:
            raise InputError(f"This project has no sample called '{self.sample}'.")
        measured = model.evidence_of(study, self.sample) if self.sample else {}
        return measured | {_spelled(model, name): value for name, value in self.given}


def _spelled(model: Model, name: str) -> str:
    """As `evidence_of` spells it, so that a given value replaces the sample's."""
    if name not in model.variables and name != "load":
        with suppress(InputError):
            return model.molecules.ids[model.molecules.find(name)]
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
        calls = ", ".join(f"{chance(call[f'p_{state}'])} {state}" for state in model.states)
        text += f" With its subject left out of the fit, its molecules gave {calls}."
    return note(text, f"{sample} is a training sample, so this is not a held-out answer")
