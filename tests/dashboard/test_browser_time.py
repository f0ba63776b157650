"""The Time page, and time on the other pages, in the simulated demo."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from dashboard.figures.words import chance
from modeling import demo_study, load_model
from modeling.simulation.demo import demo_studies
from modeling.study import write_study

STUDY = demo_study()
HUMAN = {"host": "Homo sapiens"}  # the target, which the pages start from
SUBJECT = STUDY.samples.query("outcome == 'sensitive'")["subject"].iloc[0]
OWN = STUDY.samples.index[STUDY.samples["subject"] == SUBJECT]


@pytest.fixture
def model(page, tmp_path):
    """The demo's own model, with the page at Time."""
    page.goto("/p/simulated/time")
    expect(page.locator("#time-earliest")).to_be_visible()
    (tmp_path / "model").write_bytes(page.request.get("/api/projects/simulated/model").body())
    return load_model(tmp_path / "model")


def plotted(page, id):
    expect(page.locator(f"#{id} .scatterlayer .trace").first).to_be_attached()
    return page.locator(f"#{id} .js-plotly-plot").evaluate("plot => plot.data")


def choose(page, id, name):
    page.locator(id).click()
    page.get_by_role("option", name=name, exact=True).click()


def expect_answer(page, answer):
    expect(page.locator("#ask-chance")).to_have_text(chance(answer.probabilities["tolerant"]))
    now = "".join(f"{chance(share)} {state}" for state, share in answer.now.items())
    expect(page.locator("#ask-now")).to_contain_text(now)
    expect(page.locator(".ask")).to_have_attribute("data-state", "settled")


def test_curves_are_held_out_and_a_subject_is_marked_as_not(page, model):
    line = next(trace for trace in plotted(page, "time-curves") if trace["name"] == "sensitive")
    drawn = [
        y for y, subject in zip(line["y"], line["customdata"], strict=True) if subject == SUBJECT
    ]
    assert drawn == pytest.approx(model.held_out.set_index("sample")["p_tolerant"][OWN].tolist())
    expect(page.locator("#time-earliest")).to_contain_text("beat chance")

    page.locator("#time-curves .point").last.click(force=True)
    expect(page.get_by_text("Not held out:")).to_be_visible()
    page.goto(f"/p/simulated/time?view=subject&subject={SUBJECT}&until=1&level=load")
    for until in (1, 2):
        course = model.course(STUDY, SUBJECT, until)
        now, eventual = (max(shares, key=shares.get) for shares in (course.now, course.eventual))
        expect(page.locator("#time-numbers")).to_contain_text(
            f"{chance(course.now[now])} {now}State at {until} d"
            f"{chance(course.eventual[eventual])} {eventual}"
        )
        band = plotted(page, "time-levels")[0]
        assert band["y"][:5] == pytest.approx(course.levels("load")["high"].tolist())
        page.get_by_role("slider").press("ArrowRight")

    page.get_by_role("link", name="Usual courses").click()
    courses = model.trajectories(model.rank_modules()["module"][0])
    expected = courses.query("outcome == 'tolerant'")["high"].tolist()
    assert plotted(page, "time-module-0")[0]["y"][:5] == pytest.approx(expected)


def test_questions_take_a_time_and_earlier_visits(page, model, tmp_path):
    page.goto("/p/simulated/ask?e.HMOX1=9")
    expect_answer(page, model.query({"HMOX1": 9, **HUMAN}))
    page.get_by_label("Time (d)").fill("48h")
    expect(page.locator("#ask-now")).to_contain_text("State at 2 d")
    page.get_by_role("button", name="Add a later visit").click()
    expect(page.get_by_label("Time (d)")).to_have_value("4")
    page.get_by_label("Value of HMOX1").fill("8")
    page.wait_for_url(re.compile("HMOX1=8"))
    page.reload()
    expect_answer(page, model.query({"HMOX1": 8, "time": 4, **HUMAN}, [{"HMOX1": 9, "time": 2}]))
    page.get_by_role("button", name="At 2 d: HMOX1 9").click()
    page.wait_for_url(lambda url: "earlier" not in url)
    expect_answer(page, model.query({"HMOX1": 8, "time": 4, **HUMAN}))

    page.goto(f"/p/simulated/ask?sample={OWN[2]}")
    evidence = model.evidence_of(STUDY, OWN[2])
    expect_answer(page, model.query(evidence, model.earlier_of(STUDY, OWN[2])))
    page.get_by_label("With its subject's 2 earlier samples").click()
    page.wait_for_url(re.compile("alone=1"))
    expect_answer(page, model.query(evidence))

    page.goto("/p/simulated/key-molecules")
    choose(page, "#key-time", "At 4 d")
    best = page.locator("#key-table [row-index='0'] [col-id=kl_expression]")
    expect(best).to_have_text(f"{model.rank(time=4)['kl_expression'][0]:.3f}")
    page.goto("/p/simulated/knockouts")
    choose(page, "#knockouts-time", "At 4 d")
    start = chance(model.experiment({"time": 4, **HUMAN}).before["tolerant"], 1)
    expect(page.locator("#knockouts-summary")).to_contain_text(f"starts at {start}")

    people = demo_studies()[0]
    new = people.select(people.samples.index.isin(OWN))
    write_study(new, tmp_path / "new")
    page.goto("/p/simulated/ask?view=file")
    with page.expect_file_chooser() as chooser:
        page.locator("[data-calls]").click()
    chooser.value.set_files(list((tmp_path / "new").iterdir()))
    cells = page.locator("#ask-calls-table [role=gridcell][col-id=now_tolerant]")
    expect(cells).to_have_text([chance(share) for share in model.predict(new)["now_tolerant"]])


def test_a_loop_can_be_closed_at_the_next_visit(page, model):
    page.goto("/p/simulated/network?molecule=PTGS2")
    page.get_by_role("button", name="Edit a copy").first.click()
    page.get_by_role("button", name="Add edge").click()
    page.locator("#network-target").fill("RELA")
    page.get_by_role("option", name="RELA", exact=True).click()
    page.get_by_role("button", name="Add this edge").click()
    expect(page.get_by_text("would close a loop, which")).to_be_visible()
    page.get_by_role("button", name="Let it act at the next visit instead").click()
    expect(page.locator("#network-panel h2")).to_have_text("PTGS2 activates RELA at the next visit")
    expect(page.locator("#network-graph-legend")).to_contain_text("Acts at the next visit")


def test_unreadable_times_lead_to_a_fit_without_time(uploaded, upload, study_folder, tmp_path):
    page, sheet = uploaded, pd.read_csv(study_folder / "samples.csv")
    sheet.assign(time=["early"] * 20 + ["late"] * 20).to_csv(tmp_path / "samples.csv", index=False)
    upload(tmp_path / "samples.csv")
    expect(page.get_by_text("The time 'early' cannot be read")).to_be_visible()
    page.locator(".sidebar").get_by_role("link", name="Ask").click()
    page.get_by_role("link", name="Go to Model").click()
    expect(page.get_by_text("turn off “Use time” below")).to_be_visible()
    page.locator("#model-time").uncheck()
    page.get_by_role("button", name="Fit the model").click()
    expect(page.get_by_text("recommended), without time.")).to_be_visible()
    expect(page.locator(".sidebar").get_by_role("link", name="Time")).to_have_count(0)
