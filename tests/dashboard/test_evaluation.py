import io

import pandas as pd
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from dashboard.cli import main
from dashboard.workspace import OWNER, Contents
from dashboard.workspace.errors import AccessError
from modeling import evaluate, read_study


def test_the_command_gives_the_numbers_that_python_gives(study_folder, tmp_path):
    options = "--outcome fate --tolerant survived --repeats 1 --permutations 0 --method ridge"
    arguments = ["evaluate", str(study_folder), *options.split(), "--calls", str(tmp_path / "c")]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    study = read_study(study_folder, outcome="fate", tolerant="survived")
    expected = evaluate(study, repeats=1, permutations=0, methods=["ridge"])
    printed = pd.read_csv(io.StringIO(result.stdout))
    assert list(printed)[:4] == ["method", "auc", "log_loss", "brier"]
    assert printed["method"].tolist() == ["crom3top", "ridge"]
    assert printed["log_loss"].tolist() == pytest.approx(expected.table["log_loss"], rel=1e-4)
    assert result.stderr.endswith(expected.sentence + "\n")
    assert pd.read_csv(tmp_path / "c")["called"].tolist() == expected.samples["called"].tolist()


def test_a_user_can_start_a_demos_evaluation_but_not_change_or_restart_it(workspace):
    workspace.store.insert("demo", None, "Demo", Contents())
    with pytest.raises(AccessError):
        workspace.open("demo", None).start_evaluation(None)
    demo = workspace.open("demo", OWNER)
    assert demo.job("evaluate") is None
    demo.start_evaluation("cage")
    first = demo.job("evaluate")
    demo.start_evaluation(None)
    assert demo.job("evaluate").id == first.id
    assert workspace.open("demo", None).settings.held_out is None


def test_an_evaluation_is_shown_until_it_is_out_of_date(uploaded):
    page = uploaded
    page.locator(".sidebar").get_by_role("link", name="Model").click()
    page.get_by_text("Advanced").click()
    page.get_by_label("Independent molecules (B0)").check()
    page.get_by_role("button", name="Fit the model").click()
    page.get_by_role("button", name="Evaluate", exact=True).click()
    expect(page.locator("#model-methods")).to_contain_text("Random forest", timeout=180_000)
    expect(page.get_by_text("did as well in 0 of 29 shuffles")).to_be_visible()
    expect(page.locator("#model-scores")).to_have_count(1)
    expect(page.locator("#model-confusion")).to_contain_text("survived")
    page.get_by_text("Each sample's held-out call").click()
    expect(page.locator("#model-samples .ag-row").first).to_contain_text("S")

    page.get_by_text("Advanced").click()
    page.get_by_label("Network only (B1)").check()
    page.get_by_role("button", name="Fit again").click()
    expect(page.get_by_text("The settings changed after the last evaluation")).to_be_visible()
    expect(page.locator("#model-methods, #model-roc")).to_have_count(0)
