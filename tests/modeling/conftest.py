from dataclasses import replace
from pathlib import Path

import pytest

from modeling import fit, read_study, simulate
from modeling.simulation.demo import demo_truth, in_real_units


@pytest.fixture(scope="session")
def static_truth():
    """The demo's biology, with only tolerant and sensitive hosts."""
    truth = demo_truth()
    two = {name: getattr(truth, name)[:2] for name in ("outcomes", "by_outcome", "load")}
    return replace(truth, direct=truth.direct[:, :2], **two)


@pytest.fixture(scope="session")
def demo(static_truth):
    return in_real_units(simulate(static_truth, 160).study)


@pytest.fixture(scope="session")
def demo_model(demo):
    return fit(demo)


@pytest.fixture(scope="session")
def influenza():
    return read_study(Path(__file__).parents[2] / "demo_data" / "influenza")
