"""Projects, Data and Network, as a user meets them."""

import re

import pytest
from playwright.sync_api import expect

CY = "dash_clientside.network.instance(document.querySelector('.network-canvas'))"


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value.path()


def choose(page, id, name):
    page.locator(id).fill(name)
    page.get_by_role("option", name=name, exact=True).click()


def wait_for_edges(page, *edges):
    drawn = f"{CY}.edges().map(e => e.source().data('label') + '>' + e.target().data('label'))"
    expect(page.locator(".network-canvas canvas").first).to_be_visible()
    # Polled by hand: wait_for_function needs eval, which the content policy forbids.
    for _ in range(300):
        if set(page.evaluate(drawn)) == set(edges):
            break
        page.wait_for_timeout(100)
    assert set(page.evaluate(drawn)) == set(edges)


def on_screen(page, name):
    box = page.locator(".network-canvas").bounding_box()
    at = page.evaluate(f"{CY}.getElementById('genes:{name}').renderedPosition()")
    return box["x"] + at["x"], box["y"] + at["y"]


def test_a_visitor_sees_the_demos_and_nothing_else(uploaded):
    page, private = uploaded, uploaded.url
    assert "token" not in private
    page.context.clear_cookies()
    page.goto(private)
    expect(page.get_by_text("This project is private")).to_be_visible()
    page.get_by_role("link", name="Go to Projects").click()
    expect(page.get_by_text("You are not signed in")).to_be_visible()
    expect(page.get_by_text("Mice")).to_have_count(0)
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
    menu("Pilot <b>", "Delete").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_role("link", name="Pilot <b>")).to_have_count(0)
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


def test_the_network_is_edited_and_stays_as_it_was_left(uploaded):
    page = uploaded
    page.get_by_role("link", name="Network").click()
    choose(page, "#network-search", "G1")
    expect(page.get_by_role("heading", name="Around G1")).to_be_visible()
    wait_for_edges(page, "G0>G1", "G1>G2", "G2>G3", "G0>G10")

    page.get_by_role("button", name="Add edge").click()
    choose(page, "#network-source", "G3")
    choose(page, "#network-target", "G0")
    page.get_by_role("button", name="Add this edge").click()
    expect(page.get_by_role("dialog")).to_contain_text("G3 → G0 → G1 → G2 → G3")
    choose(page, "#network-target", "G20")
    page.get_by_role("button", name="Add this edge").click()
    wait_for_edges(page, "G0>G1", "G1>G2", "G2>G3", "G0>G10", "G3>G20")
    page.get_by_role("button", name="Undo").click()
    wait_for_edges(page, "G0>G1", "G1>G2", "G2>G3", "G0>G10")

    x, y = on_screen(page, "G2")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 30, y - 20, steps=5)
    page.mouse.up()
    position = f"{CY}.getElementById('genes:G2').position()"
    dragged = page.evaluate(position)
    page.mouse.click(*on_screen(page, "G0"))
    page.get_by_role("button", name="Remove G0 to G10").click()
    wait_for_edges(page, "G0>G1", "G1>G2", "G2>G3")
    page.get_by_role("button", name="Reverse G0 to G1").click()
    wait_for_edges(page, "G1>G0", "G1>G2", "G2>G3")
    assert page.evaluate(position) == pytest.approx(dragged)

    page.reload()
    wait_for_edges(page, "G1>G0", "G1>G2", "G2>G3")
    assert page.evaluate(position) == pytest.approx(dragged)
    assert "Inhibits" in download(page, page.get_by_role("button", name="SVG")).read_text()
    page.go_back()
    expect(page.get_by_role("heading", name="Best-connected molecules")).to_be_visible()


def test_discovering_modules_survives_a_reload(uploaded):
    page = uploaded
    page.get_by_role("link", name="Network").click()
    page.get_by_role("button", name="Discover modules").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.reload()
    page.get_by_role("link", name=re.compile("^M1 ·")).click()
    expect(page.get_by_role("heading", name="Module M1")).to_be_visible()
