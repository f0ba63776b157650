from pathlib import Path

import pytest

from modeling import demo_study, fit, read_study


@pytest.fixture(scope="session")
def demo():
    return demo_study()


@pytest.fixture(scope="session")
def demo_model(demo):
    return fit(demo)


@pytest.fixture(scope="session")
def influenza():
    return read_study(Path(__file__).parents[2] / "demo_data" / "influenza")
