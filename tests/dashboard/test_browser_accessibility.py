"""axe finds nothing wrong with the demo's pages, a dialog or the Account page."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

# Each address, and what is drawn last there. The simulated demo has every page.
DEMO = {
    "model": "#model-heatmap .main-svg",
    "data": "#data-pca .main-svg",
    "data?view=preparation": "#data-fitted",
    "tolerance": "#tolerance-table .ag-row",
    "network": ".network-canvas canvas",
    "ask?e.transcriptome:IL6=high": "#ask-bars .main-svg",
    "key-molecules": "#key-table .ag-row",
    "pathways": "#pathways-table .ag-row",
    "knockouts": "#knockouts-screen .ag-row",
    "time": "#time-curves .main-svg",
    "species": ".ag-row",
}


def faults(page, last):
    expect(page.locator(last).first).to_be_visible()
    page.add_style_tag(content="* { transition: none !important }")  # no colours caught mid-fade
    found = Axe().run(page).response["violations"]
    return [(page.url, rule["id"], node["html"]) for rule in found for node in rule["nodes"]]


def test_axe_finds_nothing(page):
    page.emulate_media(reduced_motion="reduce")
    found = faults(page, "text=Take the tour")
    page.get_by_role("button", name="New project").click()
    found += faults(page, "#projects-name")
    page.goto("/p/simulated/model")  # both demos may still have to be fitted, one after the other
    expect(page.locator(".verdict")).to_be_visible(timeout=300_000)
    for address, last in DEMO.items():
        page.goto(f"/p/simulated/{address}")
        found += faults(page, last)
    page.goto("/account")
    assert found + faults(page, "h1") == []
