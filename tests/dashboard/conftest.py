"""A real server and a real browser, shared by the dashboard's tests."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from dashboard.workspace import OWNER, Workspace

SERVE = ["-c", "from dashboard.cli import main; main()", "serve", "--no-browser", "--port", "0"]
NO_BROWSER = "No browser: install Chromium, or run `playwright install chromium`."
PATIENCE = 60_000  # milliseconds; only a failing test waits this long


@dataclass(frozen=True)
class Server:
    url: str  # with no slash at the end
    link: str  # signs the owner in


@pytest.fixture(scope="session")
def study_folder(tmp_path_factory):
    """40 mice that survived or died. G0-G9 follow the outcome, G10-G19 each other; 10 are noise."""
    folder, random = tmp_path_factory.mktemp("study"), np.random.default_rng(0)
    samples = [f"S{number}" for number in range(40)]
    died = np.arange(40) % 2
    values = random.normal(8, 0.5, (30, 40))
    values[:10] += 2 * died + random.normal(0, 0.5, 40)
    values[10:20] += random.normal(0, 1, 40)
    values[29, :3] = np.nan
    genes = pd.Index([f"G{number}" for number in range(30)], name="gene")
    pd.DataFrame(values.round(3), genes, samples).to_csv(folder / "genes.csv")
    sheet = {"sample": samples, "fate": np.where(died, "died", "survived"), "note": "=1+1"}
    pd.DataFrame(sheet).to_csv(folder / "samples.csv", index=False)
    edges = "source,target,sign\nG0,G1,+\nG1,G2,-\nG2,G3,+\nG0,G10,+\nG5,G5,+\nG0,ABSENT,+\n"
    (folder / "network.csv").write_text(edges)
    return folder


@pytest.fixture(scope="session")
def two_species(tmp_path_factory):
    """Folders `people` and `mice`, with the same ids. The first six genes follow the outcome."""
    root, random = tmp_path_factory.mktemp("species"), np.random.default_rng(0)
    shared = ["Stat1", "Il6", "Tnf", "Irf1", "Irf7", "Actb", "Gapdh", "Cd4", "Cd19"]
    genes = {
        "people": ["TP53", *map(str.upper, shared), "OAS1", "CXCL8"],
        "mice": ["Trp53", *shared, "Oas1a", "Oas1g", "Gm0"],
    }
    for name, size, usual in [("people", 12, 8), ("mice", 24, 12)]:
        ill, samples = np.arange(size) % 2, [f"S{number}" for number in range(size)]
        values = random.normal(usual, 0.5, (len(genes[name]), size))
        values[:6] += 2 * ill + random.normal(0, 0.5, size)
        sheet = pd.DataFrame({"sample": samples, "host": name})
        if name == "people":
            sheet["outcome"] = np.where(ill, "sensitive", "tolerant")
        else:
            sheet = sheet.assign(fate=np.where(ill, "died", "lived"), load=np.arange(size) + 1)
            sheet["health"] = 100 - 10 * ill
        (root / name).mkdir()
        sheet.to_csv(root / name / "samples.csv", index=False)
        pd.DataFrame(values.round(3), genes[name], samples).to_csv(root / name / "rna.csv")
    return root


@pytest.fixture
def workspace(tmp_path):
    with closing(Workspace(tmp_path / "home")) as workspace:
        yield workspace


@pytest.fixture
def project(workspace, study_folder, tmp_path):
    """The owner's project of `study_folder`, ready to fit."""
    project = workspace.create("Mice", OWNER)
    project.add_file(shutil.copytree(study_folder, tmp_path / "upload"))
    project.choose_outcome("fate", "survived")
    return project


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome")
        path = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
        if not Path(path).exists():
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(NO_BROWSER)
        expect.set_options(timeout=PATIENCE)
        with closing(playwright.chromium.launch(executable_path=path)) as browser:
            yield browser


@pytest.fixture(scope="session")
def serving():
    """`with serving(home, *options) as server` runs `crom3top serve`."""

    @contextmanager
    def serving(home, *options, log=None):
        command = [sys.executable, *SERVE, "--home", home, *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process:
            try:
                link = next(line.strip() for line in process.stdout if "://" in line)
                yield Server(link.rsplit("/", 1)[0], link)
            finally:
                process.terminate()

    return serving


@pytest.fixture(scope="session")
def server(serving, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("home")) as server:
        yield server


@pytest.fixture
def visitor(browser, server):
    """A page that has not signed in. A console error or an outside request fails the test."""
    faults = []

    def on_console(message):
        refused_upload = "/api/" in message.location["url"] and "status of 400" in message.text
        if message.type == "error" and not refused_upload:
            faults.append(message.text)

    def on_request(request):
        if not request.url.startswith((f"{server.url}/", "data:", "blob:")):
            faults.append(f"Outside request: {request.url}")

    options = {"viewport": {"width": 1280, "height": 720}, "base_url": server.url}
    with closing(browser.new_context(**options, ignore_https_errors=True)) as context:
        context.set_default_timeout(PATIENCE)
        context.on("console", on_console)
        context.on("request", on_request)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        yield context.new_page()
    assert faults == []


@pytest.fixture
def page(visitor, server):
    """The owner's page, at Projects."""
    visitor.goto(server.link)
    return visitor


@pytest.fixture
def upload(page):
    """Choose files on a page that takes them."""

    def upload(*paths):
        with page.expect_file_chooser() as chooser:
            page.locator("[data-upload]").click()
        chooser.value.set_files(paths)

    return upload


@pytest.fixture
def uploaded(page, upload, study_folder):
    """The owner's page, at the Data page of a new project of `study_folder`, ready to fit."""
    page.get_by_role("button", name="New project").click()
    page.get_by_role("textbox", name="Name").fill("Mice")
    page.get_by_role("button", name="Create").click()
    page.wait_for_url(re.compile("/data$"))
    expect(page.get_by_text("Drop your files here")).to_be_visible()
    upload(*study_folder.iterdir())
    page.locator("#data-outcome").click()
    page.get_by_role("option", name="fate").click()
    expect(page.get_by_text("No label means tolerant yet")).to_be_visible()
    page.locator("#data-tolerant").click()
    page.get_by_role("option", name="survived").click()
    expect(page.locator(".row", has_text="tolerant (“survived”)")).to_contain_text("20 samples")
    return page
