"""Times on a page."""

from typing import Any

import dash_mantine_components as dmc
import numpy as np
from dash.development.base_component import Component

from dashboard.figures.words import moment
from modeling import InputError, Model, Study
from modeling.study.times import read_times

ANY_TIME = "any"
STATE_NOW = "What the subject looks like at this visit. One that ends up ill may not be so yet."


def time_unit(source: Model | Study) -> str:
    if isinstance(source, Model):
        return source.dynamics.unit if source.dynamics else ""
    try:
        return read_times(source).unit
    except InputError:
        return ""


def exact(time: float) -> str:
    """A time for the address, with no digit lost."""
    return np.format_float_positional(time, trim="-")


def comparable_times(model: Model) -> dict[str, str]:
    """The times at which every outcome was sampled: as in the address, and as on screen."""
    if model.dynamics is None:
        return {}
    times = model.dynamics.knots[model.dynamics.presence.all(axis=0)]
    return {exact(time): f"At {moment(time, model.dynamics.unit)}" for time in times}


def time_select(id: str, model: Model, value: str | None, **props: Any) -> Component:
    """Its value is `ANY_TIME` or a time. It is hidden for a model without time."""
    times = {ANY_TIME: "Over all times", **comparable_times(model)}
    if value and value not in times:
        times[value] = f"At {moment(model.reader.time(value), time_unit(model))}"
    data: Any = [{"value": time, "label": label} for time, label in times.items()]
    props |= {"aria-label": "Time", "display": None if model.has_time else "none"}
    return dmc.Select(
        id=id, data=data, value=value or ANY_TIME, allowDeselect=False, w=150, **props
    )
