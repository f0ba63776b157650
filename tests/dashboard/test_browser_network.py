"""The Network and Knockouts pages under a real mouse."""

import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from dashboard.figures.words import chance, signed
from modeling import load_model, read_study

CY = "dash_clientside.network.instance(document.querySelector('.network-canvas'))"
GIVEN = {"G0>G1", "G1>G2", "G2>G3", "G0>G10"}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def choose(page, field, name):
    field.fill(name)
    page.get_by_role("option", name=re.compile(f"^{name}( ·.*)?$")).click()


def eventually(page, read, wanted):
    """Polled by hand: wait_for_function needs eval, which the content policy forbids."""
    for _ in range(300):
        if read() == wanted:
            break
        page.wait_for_timeout(100)
    assert read() == wanted


def on_graph(page, expression):
    script = f"document.querySelector('.network-canvas canvas') && {CY}.{expression}"
    return page.evaluate(script)


def drawn(page, which="edge"):
    name = "e => e.source().data('label') + '>' + e.target().data('label')"
    return set(on_graph(page, f"$('{which}').map({name})") or [])


def fetched(page, what):
    return page.request.get(f"/api/projects/{page.url.split('/')[4]}/{what}").body()


def stored(page):
    edges = pd.read_csv(io.BytesIO(fetched(page, "network/csv")))
    return edges.set_index(edges["source"] + ">" + edges["target"])


def settled(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def expect_graph(page, edges):
    eventually(page, lambda: drawn(page), edges)
    settled(page)
    assert set(stored(page).index) == edges


def spot(page, name):
    """Of a molecule, or of the middle of an edge."""
    ends = [f"$id('genes:{end}')" for end in name.split(">")]
    where = f".edgesTo({CY}.{ends[1]}).renderedMidpoint()" if ends[1:] else ".renderedPosition()"
    at, box = on_graph(page, ends[0] + where), page.locator(".network-canvas").bounding_box()
    return box["x"] + at["x"], box["y"] + at["y"]


def click(page, name, title):
    settled(page)
    page.mouse.click(*spot(page, name))
    expect(page.locator("#network-panel h2")).to_have_text(title)
    settled(page)


def drag(page, to):
    page.mouse.down()
    page.mouse.move(*to, steps=6)
    page.mouse.up()


def connect(page, source, target):
    page.mouse.move(*spot(page, source))
    page.locator(".connect-handle").hover()
    drag(page, spot(page, target))


def visit(page, address):
    page.goto("/".join([*page.url.split("/")[:5], address]))


def model_of(page, folder):
    (folder / "model").write_bytes(fetched(page, "model"))
    return load_model(folder / "model")


@pytest.fixture
def around(uploaded):
    visit(uploaded, "network?molecule=G1")
    expect_graph(uploaded, GIVEN)
    return uploaded


@pytest.fixture
def study(study_folder):
    return read_study(study_folder, outcome="fate", tolerant="survived")


def test_the_graph_drawn_is_the_graph_stored(around):
    page, positions = around, "nodes().map(n => [n.id(), Math.round(n.position('x'))]).sort()"
    before = on_graph(page, positions)
    x, y = spot(page, "G2")
    page.mouse.move(x, y)
    drag(page, (x + 30, y - 20))
    dragged = on_graph(page, positions)
    assert dragged != before

    connect(page, "G10", "G3")
    expect_graph(page, GIVEN | {"G10>G3"})
    page.locator("#network-panel").get_by_text("Inhibits").click()
    expect(page.locator("#network-panel h2")).to_have_text("G10 inhibits G3")
    page.get_by_label("Confidence").fill("0.3")
    page.keyboard.press("Enter")
    eventually(page, lambda: stored(page).loc["G10>G3", ["sign", "confidence"]].tolist(), [-1, 0.3])
    page.get_by_label("Confidence").fill("3")
    page.keyboard.press("Enter")
    expect(page.get_by_text("A confidence is a number from 0 to 1")).to_be_visible()

    click(page, "G0>G1", "G0 activates G1")
    page.keyboard.down("Shift")
    click(page, "G1>G2", "2 edges")
    page.keyboard.up("Shift")
    page.keyboard.press("Delete")
    expect_graph(page, {"G2>G3", "G0>G10", "G10>G3"})
    page.keyboard.press("Control+z")
    expect_graph(page, GIVEN | {"G10>G3"})
    button(page, "Redo").click()
    expect_graph(page, {"G2>G3", "G0>G10", "G10>G3"})
    for _ in range(4):  # faster than the server answers
        page.keyboard.press("Control+z")
    expect_graph(page, GIVEN)

    button(page, "Reverse G0 to G1").click()
    expect_graph(page, turned := GIVEN ^ {"G0>G1", "G1>G0"})
    assert on_graph(page, positions) == dragged
    page.reload()
    expect_graph(page, turned)
    assert on_graph(page, positions) == dragged
    with page.expect_download() as started:
        button(page, "SVG").click()
    assert "Inhibits" in started.value.path().read_text()

    button(page, "Layout").click()
    page.get_by_role("menuitem", name="Causes above effects").click()
    downward = "edges().every(e => e.source().position('y') < e.target().position('y'))"
    eventually(page, lambda: on_graph(page, downward), True)
    settled(page)
    box = page.locator(".network-canvas").bounding_box()
    page.keyboard.down("Shift")
    page.mouse.move(box["x"] + 4, box["y"] + 4)
    drag(page, (box["x"] + box["width"] - 4, box["y"] + box["height"] - 4))
    page.keyboard.up("Shift")
    expect(page.locator("#network-panel h2")).to_have_text("5 molecules")
    button(page, "Reverse").click()
    expect_graph(page, {">".join(edge.split(">")[::-1]) for edge in turned})


def test_a_loop_is_lit_and_has_a_way_out(around):
    page = around
    button(page, "Add edge").click()
    choose(page, page.locator("#network-source"), "G3")
    choose(page, page.locator("#network-target"), "G0")
    button(page, "Add this edge").click()
    expect(page.locator("#network-panel")).to_contain_text("G3 → G0 → G1 → G2 → G3")
    eventually(page, lambda: drawn(page, ".lit"), GIVEN - {"G0>G10"})
    expect_graph(page, GIVEN)
    button(page, "Remove G1 → G2 to make way").click()
    expect_graph(page, GIVEN ^ {"G1>G2", "G3>G0"})
    assert drawn(page, ".lit") == set()
    button(page, "Undo").click()
    expect_graph(page, GIVEN)


def test_a_network_is_imported_explored_and_learned(around, tmp_path):
    page, more = around, tmp_path / "more.sif"
    more.write_text("".join(f"G20\tactivates\tG{number}\n" for number in [*range(20), 99]))
    page.get_by_role("link", name="Files").click()
    with page.expect_file_chooser() as chooser:
        button(page, "Add to network").click()
    chooser.value.set_files(more)
    expect(page.locator("#network-matches")).to_contain_text("24 of 25 edges used")
    expect(page.locator("#network-matches")).to_contain_text("2 names, so 2 edges set aside")

    visit(page, "network?molecule=G20")
    eventually(page, lambda: on_graph(page, "nodes().length"), 17)
    page.mouse.dblclick(*spot(page, "G20"))
    expect(page.locator("#network-caption")).to_contain_text("Its 20 direct neighbours")
    button(page, "Undo").click()
    expect(page.locator("#network-caption")).to_have_text("It has no edges.")

    visit(page, "network?tab=learn")
    button(page, "Learn edges").click()
    expect(button(page, "Cancel")).to_be_visible()
    expect(page.get_by_role("heading", name="Suggestions")).to_be_visible()
    eventually(page, lambda: len(drawn(page, ".suggested")) > 2, True)
    accepted, rejected = sorted(drawn(page, ".suggested"))[:2]
    page.mouse.click(*spot(page, accepted))
    expect(page.locator("#network-panel")).to_contain_text("of 20 resamples")
    button(page, "Accept").click()
    eventually(page, lambda: drawn(page, ".own"), {accepted})
    button(page, "‹ Back").click()
    button(page, f"Reject {rejected.replace('>', ' to ')}").click()
    eventually(page, lambda: rejected in drawn(page), False)
    assert set(stored(page).index) == GIVEN | {accepted}


def test_answers_follow_edits_and_scenarios_are_compared(uploaded, study, tmp_path):
    page = uploaded
    visit(page, "ask")
    button(page, "Fit the model").click()
    expect(page.locator("#ask-answer")).to_be_visible()
    visit(page, "network?molecule=G1")
    expect_graph(page, GIVEN)
    connect(page, "G10", "G3")
    expect(page.locator("#network-status")).to_contain_text("Calibration is due")
    model = model_of(page, tmp_path)
    edge = model.edge("G10", "G3", study)
    words = [signed(number) for number in (edge.weight, *edge.interval)]
    expect(page.locator("#network-weight")).to_have_text(
        "Fitted weight {} ({} to {})".format(*words)
    )
    expect(page.locator("#network-scatter .point")).to_have_count(40)

    module_of = model.modules.table().set_index("molecule")["module"]
    click(page, "G10", "G10")
    choose(page, page.get_by_placeholder("Move to module"), module_of["G0"])
    button(page, "Move").click()
    page.get_by_role("link", name=f"Module {module_of['G0']}").click()
    page.get_by_label("Name", exact=True).fill("<b>Fate")
    page.keyboard.press("Enter")
    title = f"<b>Fate ({module_of['G0']})"
    expect(page.get_by_role("heading", name=title)).to_be_visible()
    model = model_of(page, tmp_path)
    assert model.modules.table().set_index("molecule")["module"]["G10"] == module_of["G0"]

    page.get_by_role("link", name="Independence").click()
    choose(page, page.locator("#network-a"), "G1")
    choose(page, page.locator("#network-b"), "G2")
    button(page, "Check").click()
    expect(page.locator("#network-verdict")).to_have_text("Not independentOne open path: G1 → G2")
    eventually(page, lambda: drawn(page, ".lit"), {"G1>G2"})
    visit(page, "network?view=model")
    eventually(page, lambda: drawn(page), {"Outcome>2 modules", "2 modules>30 molecules"})
    visit(page, "network?molecule=G1&colour=evidence&e.G1=high&e.G10=low")
    colours = "$('[label=\"G1\"], [label=\"G10\"]').map(n => n.data('colour')).sort()"
    eventually(page, lambda: len(set(on_graph(page, colours) or [])), 2)
    expect(page.locator("#network-graph-legend")).to_contain_text("1 SD or more above average")
    visit(page, "key-molecules?kind=modules")
    expect(page.locator("#key-detail h2")).to_have_text(title)
    expect(page.locator("#key-table")).to_contain_text("<b>Fate")
    compare_scenarios(page, model, study, module_of["G0"])
    button(page, "Calibrate").click()
    expect(page.get_by_text("Fitting the model")).to_be_visible()
    expect(page.locator("#knockouts-compared")).to_be_visible()
    expect(page.get_by_text("Calibration is due")).to_have_count(0)


def compare_scenarios(page, model, study, module):
    visit(page, f'knockouts?hold={{"{module}":"low"}}')
    expect(page.locator("#knockouts-changes")).to_contain_text(f"Hold <b>Fate ({module}) low")
    page.get_by_role("slider", name="Dose").press("Home")
    slight = signed(model.experiment().run([], {module: "low"}, 0.05).delta_log_odds)
    expect(page.locator("#knockouts-delta")).to_have_text(slight)
    page.get_by_label("Scenario name").fill("Slight")
    button(page, "Keep").click()
    expect(page.get_by_role("link", name="Slight")).to_be_visible()

    choose(page, page.locator("#knockouts-start"), "The whole cohort")
    expect(page.locator("#knockouts-cohort-call")).to_contain_text("20 samples")
    page.get_by_role("slider", name="Dose").press("End")
    cohort = model.cohort_knockout(study, clamps={module: "low"})
    means = cohort[cohort["outcome"] == "sensitive"][["before", "after"]].mean()
    expect(page.locator("#knockouts-cohort-call")).to_contain_text(
        " → ".join(chance(mean, 1) for mean in means) + " in 20 samples, sensitive"
    )
    page.get_by_label("Scenario name").fill("All")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="All", exact=True).scroll_into_view_if_needed()
    row = page.locator("#knockouts-compared .ag-row[row-index='4'] .ag-cell:not([col-id='row'])")
    expect(row).to_have_text([slight, signed(cohort["delta_log_odds"].mean())])
    button(page, "Forget Slight").click()
    expect(row).to_have_count(1)


def test_a_visitor_looks_but_changes_nothing(visitor):
    page = visitor
    page.goto("/p/influenza/network?molecule=RSAD2")
    eventually(page, lambda: len(drawn(page)) > 5, True)
    before = drawn(page)
    page.get_by_role("button", name=re.compile("^Details of")).first.click()
    expect(page.locator("#network-panel h2")).to_contain_text("interacts with")
    page.keyboard.press("Delete")
    expect(page.locator(".connect-handle, #network-panel form")).to_have_count(0)
    assert drawn(page) == before
    page.get_by_role("link", name="Learn").click()
    expect(page.get_by_text("This takes a project that you can edit.")).to_be_visible()
    page.get_by_role("link", name="Files").click()
    expect(page.get_by_role("link", name="GraphML")).to_be_visible()
    expect(page.locator("[data-upload]")).to_have_count(0)
