"""The tour of the influenza demo, as a visitor who has not signed in takes it."""

import re

from playwright.sync_api import expect

from dashboard.resources import resource
from modeling import read_study

PAGES = ("Data", "Model", "Key molecules", "Pathways", "Ask", "Time", "Network", "Knockouts")


def test_a_visitor_walks_the_tour_by_keyboard(visitor):
    page, study = visitor, read_study(resource("demo_data") / "influenza")
    bar, heading = page.get_by_role("region", name="Tour"), page.get_by_role("heading", level=1)
    page.goto("/")
    page.get_by_role("link", name="Take the tour").press("Enter")
    expect(bar).to_contain_text(f"{len(study.samples)} samples")
    expect(bar.get_by_role("button", name="Back")).to_be_disabled()
    for number, title in enumerate(PAGES, 1):
        expect(bar).to_contain_text(f"{number} of {len(PAGES)}")
        expect(heading).to_have_text(title)
        box = bar.bounding_box()
        assert box["y"] + box["height"] <= heading.bounding_box()["y"]
        if title == "Ask":  # her own question, and a reload, leave her in the tour
            expect(page.locator("#ask-bars")).to_be_visible()
            page.get_by_role("textbox", name="Time").fill("36")
            expect(page).to_have_url(re.compile(r"e\.time=36&tour=5"))
            page.reload()
        if title != PAGES[-1]:
            expect(bar.get_by_role("button", name="Next")).to_be_focused()
            page.keyboard.press("Enter")
    expect(page.locator("#knockouts-summary")).to_contain_text("toward tolerant")

    bar.get_by_role("button", name="Back").click()
    expect(heading).to_have_text("Network")
    page.locator(".sidebar").get_by_role("link", name="Model").click()
    expect(heading).to_have_text("Model")
    bar.get_by_role("button", name="Resume").click()
    expect(heading).to_have_text("Network")
    bar.get_by_role("button", name="End tour").click()
    expect(bar).to_have_count(0)
    expect(page).to_have_url(re.compile(r"/network\?molecule=[^&]+$"))
