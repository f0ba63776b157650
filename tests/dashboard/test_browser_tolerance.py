"""From weights and pathogen counts, with no outcome column, to outcomes and back."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect


def write_mice(folder):
    """Strain A loses 1 a decade and <b>B</b> loses 4. Peaks run from 1e2 to 1e7, twice over."""
    rows = [
        (f"{strain}{peak}", f"Day {day}", strain, load, health)
        for strain, loss in [("A", 1), ("<b>B</b>", 4)]
        for peak in range(2, 8)
        for day, load, health in [(0, 0, 100), (3, 10**peak, 100 - loss * peak)]
    ]
    sheet = pd.DataFrame(rows, columns=["subject", "time", "strain", "load", "health"])
    sheet["sample"] = [f"S{row}" for row in sheet.index]
    genes = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (24, 4)), sheet["sample"])
    genes.add_prefix("G").assign(weight=sheet["health"].to_numpy()).T.to_csv(folder / "genes.csv")
    sheet.to_csv(folder / "samples.csv", index=False)
    return folder / "samples.csv", folder / "genes.csv"


def test_slopes_are_compared_and_outcomes_derived_and_undone(page, upload, tmp_path):
    page.get_by_role("button", name="New project").click()
    page.get_by_role("textbox", name="Name").fill("Weights")
    page.get_by_role("button", name="Create").click()
    expect(page.get_by_text("Drop your files here")).to_be_visible()
    step = page.locator(".sidebar").get_by_role("link", name="Tolerance")
    expect(step).to_have_count(0)
    upload(*write_mice(tmp_path))
    expect(page.get_by_text("Read 2 times: from “Day 0” as 0 d to “Day 3” as 3 d.")).to_be_visible()

    step.click()
    page.locator("#tolerance-by").click()
    page.get_by_role("option", name="strain").click()
    expect(page.locator("#tolerance-table [role=gridcell][col-id=slope]")).to_have_text(
        ["−4", "−1"]
    )
    expect(page.locator("#tolerance-plot .legendtext")).to_have_text(["<b>B</b>", "A"])
    expect(page.get_by_text("12 samples below detection")).to_be_visible()

    page.get_by_role("link", name="Derive outcomes").click()
    apply, counts = page.locator("#tolerance-apply"), page.locator("#tolerance-counts")
    expect(apply).to_be_disabled()
    page.get_by_label("Better, as with weight").click()
    page.get_by_label("Resistant up to").fill("1,000")
    expect(page.get_by_text("'1,000' cannot be read")).to_be_visible()
    expect(apply).to_be_disabled()
    page.get_by_label("Resistant up to").fill("100")
    expect(counts).to_have_text("5tolerant5sensitive2resistant")
    apply.click()
    expect(page.get_by_text("repeat the health that defines the outcome: weight")).to_be_visible()

    page.locator(".sidebar").get_by_role("link", name="Data").click()
    expect(page.locator(".row", has_text="resistant")).to_contain_text("4 samples, 2 subjects")
    page.get_by_role("link", name="Change or undo").click()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("The project uses derived outcomes")).to_have_count(0)
    page.locator(".sidebar").get_by_role("link", name="Data").click()
    expect(page.get_by_text("Choose which column of the sample sheet")).to_be_visible()


def test_the_page_follows_the_subset_and_the_controls(page, upload, tmp_path):
    page.get_by_role("button", name="New project").click()
    page.get_by_role("textbox", name="Name").fill("Weights")
    page.get_by_role("button", name="Create").click()
    expect(page.get_by_text("Drop your files here")).to_be_visible()
    sheet, genes = write_mice(tmp_path)
    mice = pd.read_csv(sheet)
    mice.loc[mice["subject"].isin(["A2", "<b>B</b>2"]), ["strain", "load"]] = "mock", 0
    mice.to_csv(sheet, index=False)
    upload(sheet, genes)
    page.get_by_role("link", name="Preparation", exact=True).click()
    for control, strain, fitted in [("controls", "mock", 20), ("subset", "A", 10)]:
        page.locator(f"#data-{control}").click()
        page.get_by_role("option", name=f"strain: {strain}", exact=True).click()
        expect(page.locator("#data-fitted")).to_contain_text(f"{fitted} of 24")

    page.locator(".sidebar").get_by_role("link", name="Tolerance").click()
    expect(page.get_by_text("Using 10 of 24 samples")).to_be_visible()
    expect(page.locator("#tolerance-table [role=gridcell][col-id=slope]")).to_have_text(["−1"])

    # The infected peak at 1e3 to 1e7, twice over. The controls would pull the quartile to 1e3.
    page.get_by_role("link", name="Derive outcomes").click()
    page.get_by_label("Better, as with weight").click()
    expect(page.locator("#tolerance-counts")).to_have_text("3tolerant3sensitive4resistant")
    page.locator("#tolerance-apply").click()
    expect(page.locator(".card", has_text="uses derived")).to_contain_text("at most 10,000")
