"""From two species' files to a model for one of them, and what it says of both."""

import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

from dashboard.figures.words import chance
from modeling import load_model, read_study


def choose(page, field, name):
    field.click()
    page.get_by_role("option", name=name, exact=True).click()


def step(page, name):
    page.locator(".sidebar").get_by_role("link", name=name).click()


def cells(page, table, field):
    return page.locator(f"#{table} [role=gridcell][col-id='{field}']")


def test_two_species_are_joined_compared_and_asked_about(page, upload, two_species, tmp_path):
    page.get_by_role("button", name="New project").click()
    page.get_by_role("textbox", name="Name").fill("Both")
    page.get_by_role("button", name="Create").click()
    expect(page.get_by_text("Drop your files here")).to_be_visible()
    upload(shutil.make_archive(tmp_path / "people", "zip", two_species / "people"))
    page.get_by_role("button", name="Add a study").click()
    page.get_by_label("Study name").fill("Souris âgées")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_text("Drop your files here")).to_be_visible()
    upload(*(two_species / "mice").iterdir())
    expect(page.get_by_text("No outcomes. If its sheet has them")).to_be_visible()
    choose(page, page.locator("#data-outcome"), "fate")
    expect(page.get_by_text("Say for each study which label means tolerant")).to_be_visible()
    choose(page, page.locator("#data-tolerant"), "lived")
    rows = page.locator("#data-studies tbody tr")
    expect(rows.first.locator("td")).to_have_text(["people", "Homo sapiens", "12", "11", "0", "1"])
    expect(rows.last.locator("td.number")).to_have_text(["24", "10", "2", "1"])

    step(page, "Model")
    choose(page, page.locator("#model-target"), "Mus musculus")
    page.get_by_role("button", name="Fit the model").click()
    address = page.get_by_role("link", name="Model file").get_attribute("href")
    (tmp_path / "model").write_bytes(page.request.get(address).body())
    model = load_model(tmp_path / "model")
    assert model.target_host == "Mus musculus"

    step(page, "Species")
    expect(page.get_by_text(model.transfer.sentence)).to_be_visible()
    least = model.transfer.weights["weight"].min()
    expect(cells(page, "species-subjects", "weight").first).to_have_text(f"{least:.2f}")
    page.get_by_role("link", name="Modules").click()
    expect(page.locator("#species-agreement")).to_contain_text("the same direction in M1")
    page.get_by_role("link", name="Overlap").click()
    expect(cells(page, "species-overlap", "0")).to_have_text(["", "11"])
    matches = page.get_by_role("link", name="Every match").get_attribute("href")
    assert "Mus musculus,rna,Trp53,rna:TP53,matched" in page.request.get(matches).text()

    page.get_by_role("link", name="Translate").click()
    choose(page, page.locator("#species-sample"), "S1 (people) · died")
    page.wait_for_url(re.compile("sample=S1"))
    page.reload()
    evidence = model.evidence_of(read_study(two_species / "people"), "S1")
    expected = model.translate(evidence, "mouse")
    expect(cells(page, "species-profile", "molecule").first).to_have_text(expected["molecule"][0])
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    saved = pd.read_csv(download.value.path())
    assert saved["90% to"].tolist() == pytest.approx(expected["high"].tolist())
    assert "Trp53" in saved["Molecule"].tolist()

    step(page, "Ask")
    page.get_by_label("Add evidence").first.fill("Trp53")
    page.get_by_role("option", name="TP53 · Trp53").click()
    page.get_by_label("Value of TP53").fill("10")
    host = page.get_by_role("textbox", name="Host")
    for name, given in [("Mus musculus", "mouse"), ("Homo sapiens", "human"), ("Not known", None)]:
        if given != "mouse":
            choose(page, host, name)
        expect(host).to_have_value(name)
        answer = model.query({"TP53": 10, "host": given})
        expect(page.locator("#ask-chance")).to_have_text(chance(answer.probabilities["tolerant"]))

    page.get_by_role("link", name="Use a file of new samples").click()
    with page.expect_file_chooser() as chooser:
        page.locator("[data-calls]").click()
    chooser.value.set_files(two_species / "people" / "rna.csv")
    expect(page.get_by_text("12 samples of Mus musculus")).to_be_visible()
    choose(page, page.locator("#ask-file-host"), "Homo sapiens")
    expect(page.get_by_text("12 samples of Homo sapiens")).to_be_visible()
    calls = model.predict(read_study(two_species / "people"))["p_tolerant"]
    expect(cells(page, "ask-calls-table", "p_tolerant")).to_have_text(list(map(chance, calls)))

    step(page, "Key molecules")
    page.get_by_label("Search the ranking").fill("Trp53")
    expect(cells(page, "key-table", "molecule")).to_have_text(["TP53"])


def test_the_demos_other_hosts_keep_their_scales_and_take_the_targets_clock(page):
    page.goto("/p/simulated/time?view=subject&subject=mouse2&until=7&level=temperature")
    expect(page.locator("#time-numbers")).to_contain_text("State at 7 d")  # its 84 hours
    expect(page.get_by_text("Times are on the clock of Homo sapiens")).to_be_visible()
    expect(page.get_by_text("temperature was not measured in this host")).to_be_visible()
    step(page, "Tolerance")
    expect(cells(page, "tolerance-table", "subjects")).to_have_text(["25"])
    page.get_by_role("link", name="Simulated fish study").click()
    expect(cells(page, "tolerance-table", "subjects")).to_have_text(["15"])
