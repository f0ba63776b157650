"""Correcting how the data was understood, on the Data page."""

import pandas as pd
from playwright.sync_api import expect

from tests.modeling.study.conftest import workbook  # noqa: F401 (a fixture)


def choose(page, field, name):
    field.click()
    page.get_by_role("option", name=name, exact=True).click()


def view(page, name):
    page.locator(".views").get_by_role("link", name=name).click()


def cell(page, row, heading):
    return page.locator(f'#data-sheet [row-id="{row}"] [col-id="{heading.encode().hex()}"]')


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return pd.read_csv(download.value.path())


def test_the_sample_sheet_is_corrected_in_place(uploaded):
    page = uploaded
    view(page, "Sample sheet")
    expect(page.get_by_role("textbox", name="Outcome")).to_have_value("fate")
    choose(page, page.get_by_role("textbox", name="Health"), "note")
    expect(page.get_by_text("'=1+1' is not a number")).to_be_visible()
    expect(page.get_by_role("textbox", name="Health")).to_have_value("None")

    page.get_by_label("Name of a new column").fill("load")
    page.get_by_role("button", name="Add column").click()
    expect(page.get_by_role("textbox", name="Load")).to_have_value("load")
    cell(page, 2, "load").click()
    page.keyboard.type("12\n")
    expect(page.locator("#data-sheet .edited")).to_have_text("12")
    page.keyboard.type("many\n")
    expect(page.get_by_text("row 3, column 'load': 'many' is not a number")).to_be_visible()
    expect(cell(page, 3, "load")).to_have_text("")
    page.reload()
    expect(cell(page, 2, "load")).to_have_text("12")
    sheet = downloaded(page, page.get_by_title("Download as CSV"))
    assert sheet.loc[0].tolist() == ["S0", "survived", "'=1+1", 12]

    page.get_by_role("button", name="Revert edits").click()
    page.get_by_role("dialog").get_by_role("button", name="Revert").click()
    expect(page.get_by_role("textbox", name="Load")).to_have_value("None")


def test_a_workbook_is_prepared_and_a_flagged_sample_left_out(
    uploaded,
    upload,
    study_folder,
    workbook,  # noqa: F811
):
    page = uploaded
    page.get_by_role("button", name="Change or remove samples.csv").click()
    page.get_by_role("button", name="Remove file").click()
    sheet = downloaded(page, page.get_by_role("link", name="Sample sheet template"))
    sheet = sheet[["sample"]].assign(outcome=["tolerant", "sensitive"] * 18 + ["mock"] * 4)
    genes = pd.read_csv(study_folder / "genes.csv").dropna()
    copied = genes.assign(gene="P" + genes["gene"], S2=genes["S0"])
    tables = {"design": sheet, "proteins": copied}
    sheets = {name: [t.columns.tolist(), *t.to_numpy().tolist()] for name, t in tables.items()}
    upload(workbook("study.xlsx", about=[["Made in May"]], **sheets))
    expect(page.locator(".row", has_text="study.xlsx › proteins")).to_contain_text("Measurements")
    expect(page.locator(".row", has_text="study.xlsx › about")).to_contain_text("Not used")

    page.get_by_role("link", name="Go to Preparation").first.click()
    choose(page, page.locator("#data-controls"), "outcome: mock")
    expect(page.locator("#data-fitted")).to_contain_text("36 of 40 samples")
    choose(page, page.get_by_role("textbox", name="Transform of proteins"), "Intensities")
    expect(page.get_by_text("Raw intensities")).to_be_visible()

    page.get_by_role("link", name="Next: the model").click()
    expect(page.get_by_text("Taken as intensities: proteins.")).to_be_visible()
    expect(page.locator("#cautions")).to_contain_text("S0 = S2")
    page.get_by_role("button", name="Leave out S2").click()
    expect(page.get_by_text("1 sample left out.")).to_be_visible()
    expect(page.get_by_text("S0 = S2")).to_have_count(0)
