from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from modeling import InputError, demo_study, fit, load_model
from modeling.learning.transfer.recovery import choose_dimension, recover
from modeling.simulation.relatives import related_hosts

GENES = "transcriptome"


def log_loss(model, study):
    calls = model.predict(study)["p_tolerant"].to_numpy()
    return -np.log(np.where(study.samples["outcome"] == "tolerant", calls, 1 - calls)).mean()


@pytest.fixture(scope="module")
def hosts():
    return related_hosts(10, "related", 0)


@pytest.fixture(scope="module")
def model(hosts):
    return fit(hosts[:2])


@pytest.mark.parametrize(
    ("relation", "margin"), [("related", -0.12), ("unrelated", 0.06), ("reversed", 0.06)]
)
def test_borrowing_helps_from_a_relative_and_does_little_harm_otherwise(relation, margin):
    gaps = []
    for seed in range(9):
        target, source, test = related_hosts(6 + 2 * (seed % 3), relation, seed)
        gaps.append(log_loss(fit([target, source]), test) - log_loss(fit(target), test))
    assert np.mean(gaps) < margin


def test_reversed_effects_are_not_borrowed_and_are_shown_as_opposite():
    transfer = fit(related_hosts(30, "reversed", 0)[:2]).transfer
    assert transfer.sharing == 0
    assert transfer.effects()["agreement"].value_counts()["opposite"] == 3


def test_a_source_without_an_effect_is_not_lent_the_targets():
    target, source, _ = related_hosts(40, "related", 0)
    shuffled = np.random.default_rng(0).permutation(source.samples["outcome"].to_numpy())
    model = fit([target, replace(source, samples=source.samples.assign(outcome=shuffled))])
    assert model.rank(host="other")["kl_expression"][0] < 0.3 < model.rank()["kl_expression"][0]


def test_the_report_says_what_was_borrowed(model, tmp_path):
    model.save(tmp_path / "model")
    transfer = load_model(tmp_path / "model").transfer
    assert (transfer.target, transfer.sharing) == (model.target_host, 0.95)
    assert transfer.sentence.startswith("Borrowing helped")
    assert transfer.accuracy["with"].subjects == transfer.accuracy["without"].subjects == 10
    assert len(transfer.weights) == 60
    assert "opposite" not in set(transfer.effects()["agreement"])


def test_boosting_lowers_the_weights_of_mislabelled_subjects(hosts):
    target, source, _ = hosts
    wrong = np.arange(60) < 10
    flipped = source.samples["outcome"].map({"tolerant": "sensitive", "sensitive": "tolerant"})
    samples = source.samples.assign(outcome=source.samples["outcome"].mask(wrong, flipped))
    weights = fit([target, replace(source, samples=samples)]).transfer.weights["weight"]
    assert weights[wrong].mean() < weights[~wrong].mean() / 4


def test_mdrur_recovers_a_low_rank_table_with_half_missing():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(60, 3)) @ rng.normal(size=(3, 150)) + rng.normal(0, 0.3, (60, 150)) + 5
    missing = rng.random(table.shape) < 0.42
    missing[:20, :75] = True  # as when one host lacks some molecules
    given = np.where(missing, np.nan, table)
    filled = recover(given)
    errors = [
        np.sqrt(np.mean((guess - table)[missing] ** 2)) for guess in (filled, np.nanmean(given, 0))
    ]
    assert missing.mean() > 0.49
    assert errors[0] < errors[1] / 3
    assert (filled == table)[~missing].all()
    assert choose_dimension(given) == 3


def test_with_no_labelled_target_it_answers_and_says_it_is_unchecked(hosts):
    _, source, test = hosts
    unlabelled = test.select(np.arange(30))
    model = fit([replace(unlabelled, samples=unlabelled.samples.assign(outcome=None)), source])
    assert log_loss(model, test.select(np.arange(30, 200))) < 0.45
    assert model.accuracy is None
    assert "not checked for" in model.transfer.sentence
    assert "not checked for" in model.query({"G1": "high"}).warnings[0]
    assert model.predict(test)["warning"].str.contains("not checked for").all()
    assert model.query({"G1": "high", "host": "other"}).warnings == []


def test_an_unknown_host_is_summed_over(hosts, model):
    _, source, test = hosts
    name = model.rank()["molecule"][0]
    value = np.mean([study.layers[GENES][name].mean() for study in (source, test)])
    unknown = model.query({name: value})
    chances = unknown.probabilities_of("host")
    each = {
        host: model.query({name: value, "host": host}).probabilities["tolerant"] for host in chances
    }
    assert min(chances.values()) > 0.05
    assert unknown.probabilities["tolerant"] == pytest.approx(
        sum(chances[h] * each[h] for h in each)
    )
    for study in (source, test):  # a whole profile gives its host away
        hostless = replace(study, samples=study.samples.drop(columns="host"))
        np.testing.assert_allclose(
            model.predict(hostless)["p_tolerant"], model.predict(study)["p_tolerant"]
        )


def test_the_target_can_be_chosen(hosts):
    assert fit(hosts[:2], target_host="OTHER").accuracy.subjects == 60
    with pytest.raises(InputError, match="No study has the host 'yak'"):
        fit(hosts[:2], target_host="yak")


def test_translation_gives_the_other_hosts_units_with_honest_intervals():
    human, other, _ = related_hosts(80, "related", 1)
    model = fit([human, other])
    # The same draw of modules and noise seen as each host: only the modules should carry over.
    table = human.layers[GENES]
    scaled = (table - table.mean()) / table.std()
    partner = scaled * other.layers[GENES].std() + other.layers[GENES].mean()
    even, odd, inside, errors = table.columns[::2], table.columns[1::2], [], []
    for sample in table.index[:20]:
        evidence = table.loc[sample, even].to_dict() | {"host": "human"}
        profile = model.translate(evidence, to="other").set_index("molecule").loc[odd]
        true = partner.loc[sample, odd]
        inside.append(true.between(profile["low"], profile["high"]).mean())
        errors.append(((true - profile["expected"]) / other.layers[GENES][odd].std()).pow(2).mean())
    assert np.mean(inside) == pytest.approx(0.9, abs=0.05)
    assert np.mean(errors) < 0.75


def test_the_demo_joins_three_hosts_on_their_own_clocks_and_symbols():
    study = demo_study()
    model = fit(study)
    assert model.variables["host"] == ("Danio rerio", "Homo sapiens", "Mus musculus")
    calls = model.predict(study).set_index("sample")
    assert calls.loc[["human2-5", "mouse2-5", "fish2-5"], "time"].tolist() == [7, 7, 7]
    last = calls.index.str.endswith("-5")
    called = calls.loc[last].filter(regex="^p_").idxmax(axis=1).str[2:]
    assert (called == study.samples.loc[last, "outcome"]).mean() > 0.9
    assert (
        model.query({"ptgs2a": "high", "host": "zebrafish", "time": 7}).probabilities["sensitive"]
        > 0.5
    )
    ill = model.translate(model.evidence_of(study, "human2-5"), to="mouse").set_index("molecule")
    assert ill.loc["Il1b", "level"] > 0.5
    assert "temperature" not in {*ill.index, *model.rank(host="mouse")["molecule"]}
    with pytest.raises(InputError, match="not measured in Mus musculus"):
        model.trajectories("temperature", host="mouse")
    assert model.course(study, "fish2").states["time"].tolist() == [0, 1, 2, 4, 7]


def test_one_paralogs_value_is_not_taken_for_the_merged_genes(hosts):
    target, source, _ = hosts
    pairs = pd.DataFrame({"host": "", "name": ["G1a", "G1b"], "human": "G1"})
    table = (
        source.layers[GENES].rename(columns={"G1": "G1a"}).assign(G1b=source.layers[GENES]["G1"])
    )
    mice = replace(
        source, samples=source.samples.assign(host="mouse"), layers={GENES: table}, orthologs=pairs
    )
    model = fit([target, mice])
    with pytest.raises(InputError, match=r"G1a \+ G1b.*as G1"):
        model.query({"G1a": 8, "host": "mouse"})
    assert (
        model.query({"G1a": "high", "host": "mouse"}).probabilities
        == model.query({"G1": "high", "host": "mouse"}).probabilities
    )
