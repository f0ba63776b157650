"""Hosts on a page."""

from typing import Any

import numpy as np
from dash.development.base_component import Component

from dashboard.components.feedback import note
from modeling import Model

UNKNOWN = "unknown"  # as a host: average over them all


def several_hosts(model: Model) -> bool:
    return len(model.variables["host"]) > 1


def host_choices(model: Model) -> Any:
    hosts = [{"value": host, "label": host} for host in model.variables["host"]]
    return [*hosts, {"value": UNKNOWN, "label": "Not known"}]


def measured_in(model: Model, host: str | None) -> np.ndarray:
    """Which of the model's molecules the host has; by default, the target."""
    code = model.reader.state("host", host) if host else model.reader.main_host
    return ~np.isnan(model.predictor.scales[code].range.spread)


def lacks(model: Model, host: str | None, id: str) -> bool:
    """Whether this is a molecule that was never measured in the host."""
    return not measured_in(model, host)[model.molecules.matches(id)].all()


def borrowed_warning(model: Model, host: str | None) -> Component | None:
    """For fitted effects in a host other than the target, whose sharing was not chosen for it."""
    if host in (None, model.target_host) or not (model.transfer and model.transfer.sharing):
        return None
    return note(
        f"These effects lean on the other hosts, by an amount chosen for {model.target_host}, so "
        f"they may overstate those in {host}. To study that host, fit the model for it.",
        warning=True,
    )


def clock_note(model: Model, host: str | None) -> str:
    """For another host's times, which are not the ones in its sheet."""
    if not model.has_time or host in (None, model.target_host):
        return ""
    return f"Times are on the clock of {model.target_host}, not as in the sheet of {host}."
