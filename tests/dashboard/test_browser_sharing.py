"""Sharing by a link, and two people in one project, as they meet it."""

import re
from contextlib import closing
from threading import Thread

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from dashboard.app import create_app
from dashboard.workspace import OWNER


def test_a_link_opens_the_same_question_until_it_is_revoked(uploaded, browser):
    page = uploaded
    page.locator(".sidebar").get_by_role("link", name="Ask").click()
    page.get_by_role("button", name="Fit the model").click()
    page.locator("#ask-start").click()
    page.wait_for_url(re.compile(r"e\.genes"))
    page.get_by_role("button", name="Share", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("the whole sample sheet")
    page.get_by_role("button", name="Make a link").click()
    link = page.get_by_label("Read-only link").input_value()

    with closing(browser.new_context()) as context:
        guest = context.new_page()
        guest.goto(link)
        expect(guest.locator(".sidebar")).to_contain_text("View only")
        assert "/shared/" not in guest.url
        expect(guest.locator("#ask-answer")).to_have_text(
            page.locator("#ask-answer").text_content()
        )
        expect(guest.get_by_role("button", name=re.compile("Share|Edit a copy"))).to_have_count(0)

        page.get_by_role("button", name="Revoke").click()
        expect(page.get_by_label("Read-only link")).to_have_count(0)
        guest.locator(".sidebar").get_by_role("link", name="Key molecules").click()
        expect(guest.get_by_text("This project is private")).to_be_visible()


@pytest.fixture
def own_page(browser, workspace):
    """The owner's page, on a server whose workspace the test can also reach."""
    server = make_server("127.0.0.1", 0, create_app(workspace, "secret").server, threaded=True)
    Thread(target=server.serve_forever).start()
    try:
        with closing(browser.new_context(base_url=f"http://127.0.0.1:{server.port}")) as context:
            context.set_default_timeout(60_000)
            yield context.new_page()
    finally:
        server.shutdown()


def test_the_dialog_stays_open_when_a_job_ends(own_page, project):
    page = own_page
    page.goto(f"/p/{project.id}/ask?token=secret")
    page.get_by_role("button", name="Share", exact=True).click()
    project.start("fit")
    page.evaluate("dash_clientside.navigation.redraw()")  # as starting it on the page does
    expect(page.locator("#ask-answer")).to_contain_text("chance that this host")
    page.get_by_role("button", name="Make a link").click()
    expect(page.get_by_label("Read-only link")).to_be_visible()


def test_an_old_page_is_refused_and_drawn_again(own_page, workspace, project, tmp_path):
    page = own_page
    workspace.store.run("INSERT INTO users (id, name) VALUES ('second', 'Second user')")
    page.goto(f"/p/{project.id}/data?token=secret")
    page.get_by_role("button", name="Share", exact=True).click()
    page.get_by_placeholder("Choose a person").click()
    page.get_by_role("option", name="Second user").click()
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("button", name="Make editor").click()
    expect(page.get_by_role("button", name="Make viewer")).to_be_visible()
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.locator("#data-outcome")).to_have_value("fate")
    workspace.open(project.id, "second").choose_outcome("fate", "died")

    (tmp_path / "plasma.csv").write_text("id,S0,S1\nIL6,1,2\n")
    with page.expect_file_chooser() as chooser:
        page.locator("[data-upload]").click()
    chooser.value.set_files(tmp_path / "plasma.csv")
    expect(page.locator(".upload-error")).to_contain_text("Second user changed the data")

    page.get_by_role("button", name="Change or remove network.csv").click()
    page.get_by_role("button", name="Remove file").click()
    expect(page.get_by_role("alert").filter(has_text="Second user changed")).to_be_visible()
    expect(page.locator("#data-tolerant")).to_have_value(re.compile("died"))
    assert workspace.open(project.id, OWNER).contents.of_kind("network")
    page.get_by_role("button", name="Change or remove network.csv").click()
    page.get_by_role("button", name="Remove file").click()
    expect(page.get_by_text("Removed network.csv")).to_be_visible()
