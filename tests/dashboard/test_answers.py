"""The parts of the question pages that need no browser."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from dashboard.components.question import Question
from dashboard.components.trust import chance_warning
from dashboard.figures.answers import contribution_bars, fitted_curves
from dashboard.figures.modules import module_heatmap
from dashboard.figures.words import amount, chance, chance_range, outcome_name, signed
from dashboard.pages.ask.evidence import control, name_of
from dashboard.pages.ask.new_samples import read_samples
from dashboard.pages.knockouts.plan import Plan
from modeling import InputError, fit, simulate
from modeling.analysis.contrast import Contrast
from modeling.simulation.planted import plant


@pytest.fixture(scope="module")
def study():
    return simulate(plant(30, modules=3, edges=10, outcomes=3), 60).study


@pytest.fixture(scope="module")
def model(study):
    return fit(study)


def test_no_probability_reads_as_certain():
    assert [chance(p) for p in (0, 0.004, 0.5, 0.996, 1)] == ["<1%", "<1%", "50%", ">99%", ">99%"]
    assert [chance(p, 1) for p in (0.0004, 0.9996)] == ["<0.1%", ">99.9%"]
    assert (chance_range(0.995, 1), chance_range(0.2, 1)) == (">99%", "20% to >99%")


def test_tiny_effects_read_as_tiny():
    assert [signed(v) for v in (0, 3.14e-6, -0.256, 12.3)] == ["0", "+0.0000031", "−0.26", "+12"]
    assert [amount(v) for v in (0, 38.054, 167655.4, 6.4e8)] == [
        "0",
        "38.05",
        "167,700",
        "6.40e+08",
    ]


def test_the_users_own_label_is_shown():
    assert outcome_name("tolerant", {"tolerant": "survived"}) == "tolerant (“survived”)"
    assert outcome_name("tolerant", {"tolerant": "Tolerant"}) == "tolerant"


def test_a_given_value_replaces_the_samples(model, study):
    evidence = Question.of({"sample": "S2", "e.g1": "4", "e.G2": ""}).evidence(model, study)
    assert evidence == model.evidence_of(study, "S2") | {"transcriptome:G1": "4"}
    with pytest.raises(InputError, match="no sample called 'S999'"):
        Question(sample="S999").evidence(model, study)


def test_awkward_names_survive_ids_and_addresses():
    name = 'lipid:PC(16:0/18:1) "a".b>c&d'
    assert name_of(control("value", name)) == name
    plan = Plan.of({f"e.{name}": "low"}).toggling((name, "B")).cycling(name).cycling(name)
    assert Plan.of(plan.query()) == Plan(Question(((name, "low"),)), ((name, "B"),), {name: "high"})
    assert plan.toggling((name, "B")).cycling(name).empty
    with pytest.raises(InputError, match="incomplete"):
        Plan.of({"cut": '[["A",'})


def test_a_plan_written_by_hand_gets_the_graphs_ids(model):
    plan = Plan.of({"cut": '[["g1","G2"]]', "hold": '{"M1":"low"}'}).by_id(model)
    assert plan.cuts == (("transcriptome:G1", "transcriptome:G2"),)
    assert plan.clamps == {"module:M1": "low"}


def test_new_samples_are_read_either_way_round(model, study, tmp_path):
    values = study.layers["transcriptome"].head(3).rename_axis("name")
    values.to_csv(tmp_path / "rows.csv")
    values.T.to_csv(tmp_path / "columns.csv", index_label="gene")
    expected = model.predict(study)["p_tolerant"].head(3).tolist()
    for name in ("rows.csv", "columns.csv"):
        calls = model.predict(read_samples(model, [tmp_path / name]))
        assert calls["sample"].tolist() == ["S1", "S2", "S3"]
        assert calls["p_tolerant"].tolist() == pytest.approx(expected)


def test_a_model_that_is_no_better_than_chance_says_so(model):
    assert chance_warning(model) is None
    noise = fit(simulate(plant(30, modules=3, effect=0), 40).study)
    assert chance_warning(noise).title == "This model does not beat chance"
    tiny = fit(simulate(plant(30, modules=3), 4).study)
    assert chance_warning(tiny).title == "This model could not be checked"


def test_each_outcomes_dots_are_its_own_samples(model, study):
    outcomes = study.samples["outcome"]
    drawn = fitted_curves(model.distribution("G1", study), outcomes, {})
    dots = [trace for trace in drawn.data if trace.mode == "markers"]
    for state, trace in zip(model.states, dots, strict=True):
        assert trace.x == pytest.approx(study.layers["transcriptome"]["G1"][outcomes == state])


def test_the_heatmap_puts_alike_modules_together_and_keeps_text_as_text():
    first, second, noise = np.random.default_rng(0).normal(size=(3, 20))
    activities = pd.DataFrame({"M1": first, "M2": second, "M3": 0.1 * noise - first})
    outcomes = pd.Series(["tolerant", "sensitive"] * 10)
    drawn = module_heatmap(activities, dict.fromkeys(activities, "<b>"), outcomes, {})
    assert drawn.layout.yaxis.ticktext == tuple(f"{m} · &lt;b&gt;" for m in ("M2", "M1", "M3"))
    assert drawn.data[1].z[0] == pytest.approx([*second[1::2], *second[::2]], abs=0.005)


def test_bars_take_the_colour_of_the_outcome_they_favour():
    shares = pd.DataFrame({"molecule": ["A", "B"], "log_odds": [-1.0, 0.5]})
    (bars,) = go.Figure(contribution_bars(shares, Contrast.of(("tolerant", "sensitive")))).data
    assert bars.marker.color == ("#d55e00", "#0072b2")
