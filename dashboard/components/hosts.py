"""Hosts on a page."""

from typing import Any

from modeling import Model

UNKNOWN = "unknown"  # as a host: average over them all


def several_hosts(model: Model) -> bool:
    return len(model.variables["host"]) > 1


def host_choices(model: Model) -> Any:
    hosts = [{"value": host, "label": host} for host in model.variables["host"]]
    return [*hosts, {"value": UNKNOWN, "label": "Not known"}]


def lacks(model: Model, host: str | None, id: str) -> bool:
    """Whether this is a molecule that was never measured in the host; by default, the target."""
    code = model.reader.state("host", host) if host else model.reader.main_host
    return not model.predictor.scales[code].varied[model.molecules.matches(id)].all()


def clock_note(model: Model, host: str | None) -> str:
    """For another host's times, which are not the ones in its sheet."""
    if not model.has_time or host in (None, model.target_host):
        return ""
    return f"Times are on the clock of {model.target_host}, not as in the sheet of {host}."
