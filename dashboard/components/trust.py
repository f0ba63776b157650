"""Warnings that go with answers."""

from collections.abc import Iterable

from dash.development.base_component import Component

from dashboard.components.feedback import note
from modeling import Model

UNCHECKED = (
    "There were too few independent subjects to check it on, so every probability is the base "
    "rate. Treat its rankings and knockouts as guesses."
)


def chance_warning(model: Model) -> Component | None:
    """For the top of a page, if the model has not shown that it beats chance."""
    if model.accuracy is None:
        return note(UNCHECKED, "This model could not be checked", warning=True)
    if model.accuracy.beats_chance:
        return None
    return note(model.accuracy.sentence, "This model does not beat chance", warning=True)


def warning_notes(warnings: Iterable[str]) -> list[Component]:
    return [note(text, warning=True) for text in warnings]
