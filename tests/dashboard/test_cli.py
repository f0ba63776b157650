import io
import json

import pandas as pd
import pytest
from click.testing import CliRunner

from dashboard.cli import main
from modeling import discover_modules, fit, load_model, read_study
from modeling.simulation.demo import demo_studies
from modeling.study import write_study


def run(*arguments):
    return CliRunner().invoke(
        main, [str(argument) for argument in arguments], catch_exceptions=False
    )


def table(*arguments):
    return pd.read_csv(io.StringIO(run(*arguments).stdout))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    write_study(demo_studies()[0], folder)
    return folder


@pytest.fixture(scope="module")
def model(study, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "demo.crom3top"
    result = run("fit", study, "-o", path)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "On subjects it had not seen" in result.stderr
    return path


def test_the_commands_give_the_numbers_that_python_gives(study, model):
    data = read_study(study)
    fitted = fit(data)
    calls = table("predict", model, study)
    assert calls["p_tolerant"].tolist() == pytest.approx(
        fitted.predict(data)["p_tolerant"].tolist()
    )
    answer = json.loads(run("query", model, "TNF=high", "temperature=38.5").stdout)
    assert (
        answer["probabilities"] == fitted.query({"TNF": "high", "temperature": 38.5}).probabilities
    )
    ranking = table("rank", model)
    assert (
        ",".join(ranking.columns[:6])
        == "molecule,layer,module,kl_expression,kl_tolerance,direction"
    )
    assert ranking["molecule"].tolist() == fitted.rank()["molecule"].tolist()
    modules = table("modules", study).fillna("")
    assert modules["module"].tolist() == discover_modules(data).table()["module"].tolist()


def test_a_cut_is_the_knockout_in_the_screen(model):
    best = table("knockout", model).iloc[0]
    answer = json.loads(run("query", model, "--cut", best["source"], best["target"]).stdout)
    assert answer["delta_log_odds"] == pytest.approx(best["delta_log_odds"])
    assert answer["probabilities"]["tolerant"] == pytest.approx(best["p_tolerant_after"])


def test_the_network_is_the_studys_or_a_file_or_none_or_bundled(study, tmp_path):
    (tmp_path / "one.sif").write_text("TNF\t1\tIL1B\n")
    for choice, edges in [("none", 0), (tmp_path / "one.sif", 1)]:
        run("fit", study, "-o", tmp_path / "model", "--network", choice, "--structure", "B1")
        assert len(load_model(tmp_path / "model").edges) == edges
    write_study(read_study(study), tmp_path / "bare")
    (tmp_path / "bare" / "network.csv").unlink()
    assert "bundled STRING" in run("fit", tmp_path / "bare", "-o", tmp_path / "model").stderr
    assert len(load_model(tmp_path / "model").edges) > 100


def test_bad_input_is_one_message(study, model, tmp_path):
    for arguments, message in [
        (["query", model, "TNF"], "not NAME=VALUE"),
        (["query", model, "TFN=3"], "no molecule called 'TFN'"),
        (["rank", tmp_path / "missing"], "could not be opened"),
        (["rank", study / "samples.csv"], "not a CROM3TOP model file"),
        (["fit", tmp_path, "-o", tmp_path / "model"], "no sample sheet"),
        (["fit", study, "-o", tmp_path / "no" / "model"], "no folder"),
    ]:
        result = run(*arguments)
        assert (result.exit_code, result.stdout) == (1, "")
        assert message in result.stderr
