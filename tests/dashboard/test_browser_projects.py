"""Projects, Data and Network, as a user meets them."""

import re

from playwright.sync_api import expect


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value.path()


def test_a_visitor_sees_the_demos_and_nothing_else(uploaded):
    page, private = uploaded, uploaded.url
    assert "token" not in private
    page.context.clear_cookies()
    page.goto(private)
    expect(page.get_by_text("This project is private")).to_be_visible()
    page.locator(".sidebar").get_by_role("link", name="Projects").click()
    expect(page.get_by_text("You are not signed in")).to_be_visible()
    expect(page.get_by_text(re.compile("Mice"))).to_have_count(0)
    page.goto("/p/simulated/data")
    expect(page.locator(".sidebar")).to_contain_text("Simulated data")
    expect(page.locator("#data-outcome")).to_be_disabled()


def test_a_demo_is_edited_through_a_copy(page):
    page.goto("/p/influenza/network?molecule=RSAD2")
    page.locator("#page").get_by_role("button", name="Edit a copy").click()
    expect(page.get_by_role("button", name="Add edge")).to_be_visible()
    expect(page.get_by_role("heading", name="Around RSAD2")).to_be_visible()
    expect(page.locator("#network-summary")).to_contain_text("bundled STRING")


def test_rename_export_delete_and_import(uploaded, upload):
    page = uploaded

    def menu(name, item):
        page.get_by_role("button", name=f"Actions for {name}", exact=True).first.click()
        return page.get_by_role("menuitem", name=item)

    page.get_by_role("link", name="Projects").click()
    menu("Mice", "Rename").click()
    page.get_by_role("textbox", name="Name").fill("Pilot <b>")
    page.keyboard.press("Enter")
    exported = download(page, menu("Pilot <b>", "Export"))
    menu("Pilot <b>", "Move to the bin").click()
    page.get_by_role("button", name="Restore").click()
    menu("Pilot <b>", "Move to the bin").click()
    page.get_by_role("button", name="Delete for good").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.locator(".row", has_text="Pilot <b>")).to_have_count(0)
    upload(exported)
    expect(page.locator(".project-name")).to_have_text("Pilot <b>")
    expect(page.get_by_text("30 molecules in 40 of the sheet's 40 samples")).to_be_visible()


def test_files_are_refused_corrected_and_downloaded(uploaded, upload, tmp_path):
    page = uploaded
    (tmp_path / "wrong.csv").write_text("gene,X1,X2\nG0,1,2\n")
    (tmp_path / "protéines.csv").write_text("protein,S0,S1,S99\nIL6,1,2,3\n", encoding="utf-8")
    upload(tmp_path / "wrong.csv", tmp_path / "protéines.csv")
    expect(page.locator(".upload-error")).to_contain_text(re.compile("None of the .* wrong.csv"))
    expect(page.get_by_text("not in the sample sheet: S99")).to_be_visible()

    page.get_by_role("button", name="Change or remove protéines.csv").click()
    page.get_by_label("Layer name").fill("plasma")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Layer “plasma”")).to_be_visible()
    expect(page.locator("#data-samples")).to_contain_text("plasma missing")
    rows = download(page, page.get_by_role("button", name="CSV", exact=True)).read_text()
    assert len(rows.splitlines()) == 41
    assert '"\'=1+1"' in rows
    expect(page.locator("#data-pca")).to_contain_text("PC1")
    assert "PC1" in download(page, page.get_by_role("button", name="SVG")).read_text()
    assert download(page, page.get_by_role("button", name="PNG")).read_bytes()[1:4] == b"PNG"


def test_discovering_modules_survives_a_reload(uploaded):
    page = uploaded
    page.get_by_role("link", name="Network").click()
    page.get_by_role("button", name="Discover modules").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.reload()
    page.get_by_role("link", name=re.compile("^M1 ·")).click()
    expect(page.get_by_role("heading", name="Module M1")).to_be_visible()
