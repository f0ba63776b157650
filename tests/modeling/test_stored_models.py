"""Files that earlier releases wrote, from simulated studies, must open and answer as they did."""

from pathlib import Path

import pytest

from modeling import load_model


@pytest.mark.parametrize(
    ("name", "leader", "chance"),
    [
        ("version1_static", "G11", 0.057529),
        ("version1_time_and_hosts", "G11", 0.203722),
    ],
)
def test_a_stored_model_opens_whole(name, leader, chance):
    model = load_model(Path(__file__).parent / "model_files" / f"{name}.crom3top")
    assert model.rank()["molecule"][0] == leader
    assert model.query({leader: "high"}).probabilities["tolerant"] == pytest.approx(
        chance, abs=1e-6
    )
    assert len(model.screen()) == 8
