"""Users' text stays text: a project in which every name is markup, a template or a formula."""

import csv
import io
import json
import re
from contextlib import closing
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from dashboard.workspace import OWNER, Edit, Workspace
from modeling.simulation.courses import follow, onset_states
from modeling.simulation.demo import in_real_units
from modeling.simulation.planted import plant
from modeling.spreadsheet import to_csv

# In a page the tags would make an <s>, in Plotly a line through the text, and in Markdown a link.
MARK = "<s>%{x}</s>[m](/m)\"'é肝\\"
HELD = urlencode({"cohort": 1, "hold": json.dumps({f"=G1{MARK}": "high"})})
VIEWS = [
    *("ask?" + urlencode({f"e.=G1{MARK}": "high"}), f"knockouts?{HELD}"),
    *("data", "data?view=sheet", "data?view=preparation", "tolerance", "tolerance?view=outcomes"),
    *("network", "network?view=model", "network?tab=files", "model", "key-molecules"),
    *("pathways", "time", "time?view=courses", "time?view=subject", "species"),
    *("species?view=modules", "species?view=overlap", "species?view=translate"),
]
MARKED_UP = """() => [
  ...document.querySelectorAll("s, a[href='/m'], tspan[style*='line-through']")
].map((element) => element.parentNode.textContent)"""
# Plotly shows a hover only under the pointer, so read what each would be made from.
UNESCAPED = """() => [...document.querySelectorAll(".js-plotly-plot")].flatMap((plot) =>
  JSON.stringify([plot.data.map(({ customdata, legendgroup, ...trace }) =>
    JSON.stringify(trace).includes("%{customdata") ? [trace, customdata] : trace), plot.layout]
  ).match(/.{0,60}(<s>|&lt;s&gt;%\\{).{0,20}/g) ?? [])"""


def odd(name, lead="="):
    return f"{lead}{name}{MARK}"


def write_study(folder, host, seed):
    truth, states = plant(18, modules=2, edges=8, outcomes=3, load_effect=1), np.arange(12) % 3
    study = follow(truth, onset_states(states, 3, 1, 1, seed), (0, 1, 2), seed=seed).study
    study = in_real_units(study, seed)
    samples = study.samples.assign(
        subject=study.samples["subject"].map(odd),
        outcome=study.samples["outcome"].map(odd),
        host=odd(host, "+"),
        pathogen=odd("virus", "@"),
        health=np.random.default_rng(seed).normal(90, 5, 36).round(1),
        **{odd("cage.size", "@"): [odd(n % 3, "-") for n in range(36)]},
    )
    folder.mkdir()
    samples.rename(index=odd).to_csv(folder / "samples.csv", index_label="sample")
    study.layers["transcriptome"].rename(index=odd, columns=odd).T.to_csv(folder / "genes.csv")
    edges = truth.network()[["source", "target"]].map(lambda name: odd(name.split(":")[-1]))
    edges.to_csv(folder / "network.csv", index=False)
    members = [odd(name) for name in truth.molecules.names[:10]]
    (folder / "sets.gmt").write_text("\t".join([odd("set"), "", *members]) + "\n", "utf-8")
    return folder


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder, layer = tmp_path_factory.mktemp("odd"), odd("layer")
    with closing(Workspace(folder / "home")) as workspace:
        project = workspace.create(odd("project"), OWNER)
        project.add_study(odd("study"))
        for seed, name in enumerate(project.studies):
            project.add_file(write_study(folder / str(seed), f"host{seed}", seed), name)
            part = workspace.open(project.id, OWNER).part(name)
            part.correct_file("genes.csv", "layer", layer)
            part.choose_outcome("outcome", odd("tolerant"))
        project = workspace.open(project.id, OWNER)
        project.update_settings(clinical=[odd("cage.size", "@")], modules=2)
        first = f"{layer}:{odd('G1')}"
        project.edit_network(Edit(action="name", source=first, text=odd("module")))
        project.keep_scenario(odd("scenario"), {"hold": json.dumps({first: "high"})})
        project.start("fit")
        workspace.jobs.wait()
        project = workspace.open(project.id, OWNER)
        assert project.state("fit") == "done", project.job("fit").message
        with (folder / "odd.zip").open("wb") as file:
            project.export(file)
    return folder / "odd.zip"


def formulas(text):
    cells = [cell for row in csv.reader(io.StringIO(text.lstrip("\ufeff"), "")) for cell in row]
    return [cell for cell in cells if re.match(r"\s*[=+@-](?![\d.]+(e[+-]?\d+)?$)", cell)]


def test_names_stay_text_in_pages_figures_and_downloads(page, upload, exported):
    upload(exported)
    page.wait_for_url(re.compile("/data$"))
    project, faults, tables = page.url.split("/")[-2], [], 0

    def look(where):
        found = page.evaluate(MARKED_UP) + page.evaluate(UNESCAPED)
        faults.extend(f"{where}: {text}" for text in found)

    for view in VIEWS:
        page.goto(f"/p/{project}/{view}", wait_until="networkidle")
        expect(page.locator(".sidebar")).to_contain_text(odd("project"))
        assert "went wrong" not in page.inner_text("body"), view
        look(view)
        for button in page.locator("[data-download=csv]:visible").all():
            with page.expect_download() as download:
                button.click()
            text, tables = download.value.path().read_text("utf-8"), tables + 1
            faults += [f"{view}: {cell}" for cell in formulas(text)]
    assert tables > 3

    for route in ("edges/used", "edges/aside", "network/csv", "template", "pathways", "report"):
        response = page.request.get(f"/api/projects/{project}/{route}")
        assert response.ok, route
        assert not re.search(r"[<>/\\]|%(3C|2F|5C)", response.headers["content-disposition"])
        if route != "report":
            faults += [f"{route}: {cell}" for cell in formulas(response.text())]
    (report := exported.with_name("report.html")).write_bytes(response.body())
    with closing(page.context.browser.new_page()) as page:
        page.goto(report.as_uri())
        expect(page.locator("h1")).to_have_text(odd("project"))
        expect(page.locator(".js-plotly-plot").first).to_be_visible()
        look("report")
    assert not faults, "\n".join(faults)


def test_a_spreadsheet_gets_no_formula_from_any_kind_of_column():
    texts = ["=1+1", " =1", "\t=1", "a\r=1", "-inf+1", "@a", "-1.5", "+2e3", None]
    table = pd.DataFrame({"=a": texts, "b": pd.Categorical(texts), "c": -1.0})
    text = to_csv(table)
    assert formulas(text) == []
    assert pd.read_csv(io.StringIO(text))["b"].tolist()[6:8] == ["-1.5", "+2e3"]
