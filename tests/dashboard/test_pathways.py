import io
import re

import pandas as pd
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from dashboard.cli import main
from dashboard.workspace import OWNER
from dashboard.workspace.module_edits import naming, titles
from modeling import InputError, fit, load_model, read_study

SETS = {"<b>Alarm</b>": range(10), "=Rhythm": range(10, 20), "Noise": range(20, 30)}


def write_sets(path, sets=SETS):
    lines = ["\t".join([name, "", *(f"g{n}" for n in genes)]) for name, genes in sets.items()]
    path.write_text("\n".join(lines))
    return path


def test_the_command_lists_key_molecules_and_modules(study_folder, tmp_path):
    fit(read_study(study_folder, outcome="fate", tolerant="survived")).save(tmp_path / "model")
    command = ["pathways", str(tmp_path / "model"), "--top", "10"]
    refused = CliRunner().invoke(main, command)
    assert refused.exit_code and "No set in Reactome" in refused.stderr
    result = CliRunner().invoke(
        main, [*command, "--gene-sets", str(write_sets(tmp_path / "a.gmt"))]
    )
    table = pd.read_csv(io.StringIO(result.stdout)).set_index("group")
    assert table.loc["higher in sensitive", ["pathway", "overlap"]].tolist() == ["<b>Alarm</b>", 10]
    assert set(table["module_name"].dropna()) == {"<b>Alarm</b>", "'=Rhythm"}


def test_her_own_name_wins_until_she_clears_it(workspace, project, tmp_path):
    project.start("fit")
    workspace.jobs.wait()
    project = workspace.open(project.id, OWNER)
    project.add_file(write_sets(tmp_path / "mine.gmt"))
    assert project.state("fit") == "done" and not project.calibration_due()
    found = titles(project.modules())
    assert set(found.values()) == {"<b>Alarm</b>", "=Rhythm"}
    for text, shown in [("Mine", "Mine"), ("", found["M1"])]:
        project.edit_network(*naming(project.modules(), project.contents, "M1", text))
        assert titles(project.modules()) == found | {"M1": shown}
    with pytest.raises(InputError, match="Two different sets"):
        project.add_file(write_sets(tmp_path / "clash.gmt", {"Noise": range(5)}))
    assert titles(project.modules()) == found


def test_influenzas_leading_module_is_named_for_interferon(visitor):
    visitor.goto("/p/influenza/pathways?group=modules")
    first = visitor.locator("#pathways-table .ag-row[row-index='0']")
    expect(first).to_contain_text(re.compile(r"M\d+ · Interferon"))
    expect(visitor.locator("#pathways-detail")).to_contain_text("RSAD2")
    visitor.goto("/p/influenza/key-molecules?kind=modules")
    expect(visitor.locator("#key-detail h2")).to_contain_text("Interferon")


def test_her_own_sets_name_modules_and_leave_the_fit_current(uploaded, upload, tmp_path):
    page, home = uploaded, uploaded.url.split("/data")[0]
    page.goto(f"{home}/model")
    page.locator("#model-fit").click()
    expect(page.locator("#model-modules")).to_be_visible()
    page.get_by_role("link", name="Pathways").click()
    expect(page.get_by_text("Nothing can be tested")).to_be_visible()

    upload(write_sets(tmp_path / "other.gmt", {"Elsewhere": range(50, 60)}))
    expect(page.locator(".upload-error")).to_contain_text("No set in other.gmt")
    upload(write_sets(tmp_path / "mine.gmt"))
    expect(page.get_by_text("3 sets", exact=True)).to_be_visible()
    page.locator("#pathways-group").click()
    page.get_by_role("option", name="All modules").click()
    expect(page.locator("#pathways-detail h2")).to_have_text("<b>Alarm</b>")
    page.get_by_role("gridcell", name="=Rhythm", exact=True).click()
    expect(page.locator("#pathways-detail")).to_contain_text("G15")

    with page.expect_download() as download:
        page.get_by_role("link", name="Download all").click()
    assert "'=Rhythm" in set(pd.read_csv(download.value.path())["pathway"])
    saved = page.request.get(home.replace("/p/", "/api/projects/") + "/model").body()
    (tmp_path / "model.crom3top").write_bytes(saved)
    assert len(load_model(tmp_path / "model.crom3top").modules) == 2

    page.get_by_role("button", name="Remove mine.gmt").click()
    expect(page.get_by_text("Nothing can be tested")).to_be_visible()
    page.goto(f"{home}/data")
    upload(tmp_path / "mine.gmt")
    expect(page.locator(".row", has_text="mine.gmt")).to_contain_text("3 sets")
    page.goto(f"{home}/network")
    expect(page.get_by_role("link", name=re.compile("· =Rhythm"))).to_be_visible()
