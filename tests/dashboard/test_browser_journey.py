"""From uploaded files to a knockout, as a user goes; and a visitor in a demo."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from dashboard.figures.words import amount, auc, chance, signed
from modeling import load_model, read_study, simulate
from modeling.simulation.planted import plant
from modeling.study import write_study

CY = "dash_clientside.network.instance(document.querySelector('.network-canvas'))"
TRUTH = plant(40, modules=3, edges=30, pathogens=2, load_effect=0.5)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def step(page, name):
    page.locator(".sidebar").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def choose(page, id, name):
    page.locator(id).fill(name)
    page.get_by_role("option", name=name, exact=True).click()


def download(page, control, folder):
    with page.expect_download() as started:
        control.click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def expect_answer(page, model, evidence):
    answer = model.query(evidence)
    for state, probability in answer.probabilities.items():
        low, high = map(chance, answer.intervals[state])
        expect(page.locator(".gauges")).to_contain_text(f"{state}{chance(probability)}{low}")
        expect(page.locator(".gauges")).to_contain_text(high)
    expect(page.locator(".ask")).to_have_attribute("data-state", "settled")
    return answer


def expect_knockout(page, result):
    expect(page.locator("#knockouts-delta")).to_have_text(signed(result.delta_log_odds))
    before, after = (chance(side["tolerant"], 1) for side in (result.before, result.after))
    expect(page.locator("#knockouts-chance")).to_have_text(f"{before} → {after}")


def click_on_graph(page, position):
    canvas = page.locator(".network-canvas")
    expect(canvas.locator("canvas").first).to_be_visible()
    canvas.click(position=page.evaluate(f"{CY}.{position}"))


def test_the_whole_journey(page, upload, tmp_path):
    write_study(simulate(TRUTH, 80).study, folder := tmp_path / "study")
    study = read_study(folder)
    button(page, "New project").click()
    page.get_by_role("textbox", name="Name").fill("Simulated mice")
    button(page, "Create").click()
    expect(page.get_by_text("Drop your files here")).to_be_visible()
    upload(*folder.iterdir())
    expect(page.locator("#data-pca")).to_contain_text("PC1")
    step(page, "Ask")
    expect(page.get_by_text("No model yet")).to_be_visible()

    source, target = (name.split(":")[-1] for name in study.network.iloc[0, :2])
    step(page, "Network")
    choose(page, "#network-search", source)
    button(page, f"Remove {source} to {target}").click()
    expect(page.locator("#network-summary")).to_contain_text("1 edit by hand")

    model = discover_and_fit(page, tmp_path)
    assert len(model.edges) == len(study.network) - 1
    ask(page, model, study)
    call_new_samples(page, model, tmp_path)
    rank(page, model, tmp_path)
    knock_out(page, model, study)

    step(page, "Network")
    button(page, "Undo").click()
    expect(page.locator("#network-status")).to_contain_text("Calibration is due")
    step(page, "Model")
    expect(page.get_by_text("Calibration is due")).to_be_visible()
    page.get_by_role("slider", name="Number of modules").press("ArrowRight")
    button(page, "Discover modules").click()
    expect(page.locator(".sidebar")).to_contain_text("Out of date")
    for name in ("Model", "Ask", "Key molecules", "Knockouts"):
        step(page, name)
        expect(page.get_by_text("The model is out of date")).to_be_visible()
        expect(page.locator("#model-scores, #ask-answer, .ag-row[row-id*=':']")).to_have_count(0)


def discover_and_fit(page, folder):
    step(page, "Model")
    slider = page.get_by_role("slider", name="Number of modules")
    for key in ("Home", "ArrowRight", "ArrowRight"):
        slider.press(key)
    expect(page.get_by_label("Choose the number for me")).not_to_be_checked()
    button(page, "Discover modules").click()
    expect(page.locator("#model-modules")).to_contain_text("3 modules")
    expect(page.locator("#model-heatmap")).to_contain_text("M3 · G")
    button(page, "Fit the model").click()
    expect(page.get_by_text("The model is up to date")).to_be_visible()
    model = load_model(download(page, page.get_by_role("link", name="Model file"), folder))
    assert len(model.modules) == 3
    expect(page.locator(".verdict")).to_have_text(model.accuracy.sentence)
    losses = model.accuracy.log_loss, model.accuracy.base_log_loss
    scores = [auc(model.accuracy.auc), *(f"{loss:.2f}" for loss in losses)]
    expect(page.locator("#model-scores strong")).to_have_text(scores)
    return model


def ask(page, model, study):
    step(page, "Ask")
    expect_answer(page, model, {})
    name = model.rank()["molecule"][0]
    box = page.get_by_role("textbox", name=f"Value of {name}")
    choose(page, "#ask-search", name)
    button(page, f"Set {name} high").click()
    expect(page).to_have_url(re.compile(f"{name}="))
    assert float(box.input_value()) == pytest.approx(model.ranges([name])["high"].item(), abs=0.01)

    # A quick drag from end to end: the answer that stays is the last position's.
    thumb = page.get_by_role("slider", name=f"Level of {name}")
    thumb.hover()
    page.mouse.down()
    page.mouse.move(0, thumb.bounding_box()["y"], steps=25)
    page.mouse.up()
    expect(thumb).to_have_attribute("aria-valuenow", "0")
    expect_answer(page, model, {name: model.ranges([name])["least"].item()})

    box.fill("1,000")
    expect(page.locator("#ask-answer")).to_contain_text("is not a value")
    box.fill("1e3")
    expect(page.locator("#ask-answer")).to_contain_text("far outside the training data")
    box.fill("0.75")
    page.get_by_role("textbox", name="Pathogen").click()
    page.get_by_role("option", name="simulated pathogen 2").click()
    choose(page, "#ask-search", "Load")
    page.get_by_role("textbox", name="Value of Load").fill("2e5")
    evidence = {name: 0.75, "pathogen": "simulated pathogen 2", "load": 2e5}
    expect(page).to_have_url(re.compile("load=2e5"))
    page.reload()
    answer = expect_answer(page, model, evidence)

    best = answer.measure_next()["molecule"][0]
    choose(page, "#ask-target", best)
    guess = amount(answer.expected([best])["expected"].item(), 3)
    expect(page.locator("#ask-expected strong")).to_have_text(guess)
    button(page, f"Add {best}").click()
    page.get_by_role("textbox", name=f"Value of {best}").fill("-1")
    button(page, "Remove Load").click()
    expect_answer(page, model, {name: 0.75, "pathogen": evidence["pathogen"], best: -1})
    expect(page.locator("#ask-bars")).to_contain_text(best)

    choose(page, "#ask-sample", f"S1 · {study.samples['outcome']['S1']}")
    held_out = chance(model.held_out.set_index("sample")["p_tolerant"]["S1"])
    told = page.get_by_role("alert").filter(has_text="S1 is a training sample")
    expect(told).to_contain_text(f"{held_out} tolerant")
    expect_answer(page, model, model.evidence_of(study, "S1"))


def call_new_samples(page, model, folder):
    write_study(simulate(TRUTH, 8, seed=1).study, folder / "new")
    page.get_by_role("link", name="Use a file of new samples").click()
    with page.expect_file_chooser() as chooser:
        page.locator("[data-calls]").click()
    chooser.value.set_files([*(folder / "new").iterdir()])
    for align, heading in ((False, "8 samples, with"), (True, "8 samples, aligned")):
        page.get_by_label("Align to the training data").set_checked(align)
        expect(page.locator("#ask-calls")).to_contain_text(heading)
        calls = model.predict(read_study(folder / "new"), align=align)
        shown = page.locator(".ag-row[row-index='0'] [col-id='p_tolerant']")
        expect(shown).to_have_text(chance(calls["p_tolerant"][0]))
        saved = pd.read_csv(download(page, button(page, "CSV"), folder))
        assert saved["Chance tolerant"].tolist() == pytest.approx(calls["p_tolerant"].tolist())


def rank(page, model, folder):
    step(page, "Key molecules")
    ranking = model.rank()
    expect(page.locator("#key-detail h2")).to_have_text(ranking["molecule"][0])
    expect(page.locator("#key-table .ag-row").first).to_be_visible()
    saved = pd.read_csv(download(page, button(page, "CSV"), folder))
    assert saved["Molecule"].tolist() == ranking["molecule"].tolist()
    assert saved["Separation"].tolist() == pytest.approx(ranking["kl_expression"].tolist())
    assert saved["Rank ignoring load"].tolist() == ranking["rank_unadjusted"].tolist()
    page.get_by_label("Search the ranking").fill("g37")
    expect(page.locator("#key-table [col-id='molecule'][role='gridcell']")).to_have_text(["G37"])
    page.get_by_role("gridcell", name="G37").click()
    expect(page.locator("#key-detail h2")).to_have_text("G37")
    page.locator("#key-kind").get_by_text("Modules").click()
    leader = model.rank_modules()["module"][0]
    expect(page.locator("#key-detail h2")).to_have_text(f"Module {leader}")


def knock_out(page, model, study):
    step(page, "Knockouts")
    cut = tuple(model.screen().loc[0, ["source_id", "target_id"]])
    click_on_graph(page, f"$id('{cut[0]}').edgesTo({CY}.$id('{cut[1]}')).renderedMidpoint()")
    expect_knockout(page, model.knockout(cuts=[cut]))
    page.locator("#knockouts-screen .ag-row[row-index='0']").click()
    expect(page.get_by_text("Nothing changed yet")).to_be_visible()
    for level in ("low", "high"):
        click_on_graph(page, f"$id('{cut[0]}').renderedPosition()")
        expect_knockout(page, model.knockout(clamps={cut[0]: level}))
    button(page, "Clear all").click()
    expect(page.get_by_text("Nothing changed yet")).to_be_visible()

    source, target = (name.split(":")[1] for name in cut)
    choose(page, "#knockouts-search", source)
    page.get_by_label("Cut an edge").first.click()
    page.get_by_role("option", name=f"{source} → {target}", exact=True).click()
    expect_knockout(page, model.knockout(cuts=[cut]))
    page.locator("#knockouts-search").fill("M1")
    page.get_by_role("option", name="Module M1").click()
    button(page, "Hold high").click()
    expect_knockout(page, model.knockout(cuts=[cut], clamps={"M1": "high"}))
    choose(page, "#knockouts-start", "The evidence from Ask")
    expect(page.get_by_text("S1 is a training sample")).to_be_visible()
    page.reload()
    expect_knockout(page, model.knockout(model.evidence_of(study, "S1"), [cut], {"M1": "high"}))


def test_a_visitor_explores_a_demo(visitor, tmp_path):
    page = visitor
    page.goto("/p/influenza/model")
    expect(page.locator(".verdict")).to_contain_text("17 subjects")
    expect(button(page, "Discover modules")).to_have_count(0)
    model = load_model(download(page, page.get_by_role("link", name="Model file"), tmp_path))

    page.goto("/p/influenza/key-molecules?item=transcriptome:RSAD2")
    page.get_by_role("link", name="Ask with it").click()
    assert expect_answer(page, model, {"RSAD2": "high"}).probabilities["tolerant"] < 0.5
    button(page, "Try knockouts").click()
    choose(page, "#knockouts-search", "RSAD2")
    button(page, "Hold low").click()
    expect(page.locator("#knockouts-summary")).to_contain_text("move toward tolerant")
    expect(page.locator("#knockouts-summary")).to_contain_text("direction is assumed")
    expect(page.locator("#knockouts-summary")).to_contain_text("replaces a value given on Ask")

    page.goto("/p/influenza/ask?e.RSAD9=3")
    expect(page.get_by_text("There is no molecule called 'RSAD9'")).to_be_visible()
    page.get_by_role("link", name="Use a file of new samples").click()
    (tmp_path / "new.csv").write_text("id,RSAD2,IFIT1\n<b>A</b>,9,9\n=B,900,900\n")
    with page.expect_file_chooser() as chooser:
        page.locator("[data-calls]").click()
    chooser.value.set_files(tmp_path / "new.csv")
    expect(page.get_by_role("gridcell", name="<b>A</b>")).to_be_visible()
    expect(page.locator("#ask-calls")).to_contain_text("far outside the training data")
    assert '"\'=B"' in download(page, button(page, "CSV"), tmp_path).read_text()
