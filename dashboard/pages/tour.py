"""A guided tour of the influenza demo. The address names the step; see assets/navigation.js."""

from typing import Any, NamedTuple

from dash import html
from dash.development.base_component import Component

from dashboard.components import link_button
from dashboard.components.frame import named
from dashboard.components.navigation import href
from dashboard.components.question import Question
from dashboard.components.times import comparable_times
from dashboard.pages.knockouts.plan import Level, Plan
from dashboard.pages.page import Query
from dashboard.workspace import Project
from modeling import Model, Study
from modeling.cache import bounded
from modeling.study.study import TOLERANT
from modeling.wording import count

DEMO = "influenza"
LEADERS = 50  # of these key molecules, the one with the most edges out is knocked out
PAUSED = "The tour is paused while you look around."
WAITING = "The tour goes on as soon as the demo is fitted."


class Step(NamedTuple):
    title: str
    text: str
    slug: str
    query: dict[str, Any]


def tour_button(project: Project) -> Component | None:
    if project.id != DEMO:
        return None
    return link_button("Take the tour", href(DEMO, "data", tour=1), primary=False)


def tour_bar(project: Project, slug: str, query: Query) -> Component | None:
    """The step's words and buttons. It sits above the page, so it hides nothing."""
    if project.id != DEMO or "tour" not in query:
        return None
    end = _button("End tour", "")
    if project.state("fit") != "done":
        return _bar("Tour", WAITING, [end])
    steps = _steps(project.model(), project.study())
    addresses = [href(DEMO, s.slug, **s.query, tour=n) for n, s in enumerate(steps, 1)]
    at = next((at for at in range(len(steps)) if query["tour"] == str(at + 1)), 0)
    title = f"{at + 1} of {len(steps)} · {steps[at].title}"
    if slug != steps[at].slug:
        return _bar(title, PAUSED, [_button("Resume", addresses[at], main=True), end])
    buttons = [_button("Back", addresses[at - 1], disabled=at == 0)]
    if at + 1 < len(steps):
        buttons += [_button("Next", addresses[at + 1], main=True), end]
    else:
        buttons.append(_button("End tour", "", main=True))
    return _bar(title, steps[at].text, buttons)


def _bar(title: str, text: str, buttons: list[Component]) -> Component:
    words = html.Div([html.Strong(title), html.P(text)], id="tour-words")
    parts = [words, html.Div(buttons, className="actions")]
    return html.Section(parts, className="tour", **named("Tour"))


def _button(label: str, address: str, main: bool = False, disabled: bool = False) -> Component:
    """The main one takes the focus, so that Enter alone walks the tour."""
    props: dict[str, Any] = {"data-tour": address, "aria-describedby": "tour-words"}
    look = "link-button" + " primary" * main
    return html.Button(label, className=look, autoFocus=main, disabled=disabled, **props)


@bounded
def _steps(model: Model, study: Study) -> list[Step]:
    ranking, times = model.rank(), comparable_times(model)
    first = ranking.iloc[0]
    leaders = ranking.head(LEADERS)
    hub = leaders.iloc[leaders["id"].map(model.edges["source"].value_counts()).fillna(0).argmax()]
    level: Level = "high" if hub["direction"].endswith(TOLERANT) else "low"
    question = Question(((first["id"], "high"),)).at([*times][len(times) // 2])
    return [
        Step(
            "The study",
            f"{count(study.subjects.nunique(), 'volunteer')} were given influenza. Some fell ill "
            "(sensitive) and some stayed well (tolerant). Can their blood tell which? Two files "
            f"are enough: a sheet of {count(len(study.samples), 'sample')} and a table of "
            f"{count(len(study.molecules), 'gene')}.",
            "data",
            {},
        ),
        Step(
            "Can we trust the model?",
            "It is scored only on volunteers that it never saw. Every sample counts, even those "
            "taken before anyone fell ill. With so few people, mind the range around the score.",
            "model",
            {},
        ),
        Step(
            "Which molecules matter?",
            f"Every gene is ranked by how well it tells the outcomes apart. {first['molecule']} "
            f"comes first, and is {first['direction']} volunteers. Click any row to see its "
            "measured values.",
            "key-molecules",
            {},
        ),
        Step(
            "What do they do?",
            "These known pathways hold more of the key molecules than chance would put there. "
            "Click a row of the table to see its members.",
            "pathways",
            {},
        ),
        Step(
            "Will this host stay well?",
            f"Suppose that all we know of a new volunteer is a high {first['molecule']}, midway "
            "through the study. Drag its slider and watch the chance follow. The model also says "
            "what to measure next.",
            "ask",
            question.query(),
        ),
        Step(
            "How early can we tell?",
            "On the left, each line is a volunteer, called from their samples so far by a model "
            "that never saw them. On the right, filled dots are the times at which those calls "
            "beat chance.",
            "time",
            {},
        ),
        Step(
            "What acts on what?",
            f"These are the neighbours of {hub['molecule']}, one of the key molecules. In a "
            "project of your own you can add, remove or reverse an edge, and the answers follow.",
            "network",
            {"molecule": hub["id"]},
        ),
        Step(
            "What should we try next?",
            f"Here {hub['molecule']} is held {level} in an average sensitive host, and the change "
            "spreads along its edges. This shows how the profile would look, not that the host "
            "would get better: it is a lead for an experiment.",
            "knockouts",
            Plan(Question(), (), {hub["id"]: level}).query(),
        ),
    ]
