"""Whether borrowing from the other hosts helped, and how much each of their subjects counted."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from dashboard.components import card, column, graph, hint, note, table
from dashboard.components.trust import chance_warning
from dashboard.figures.species import subject_weights
from dashboard.figures.words import auc
from dashboard.pages.model.verdict import AUC, LOG_LOSS
from dashboard.pages.page import Query
from dashboard.workspace import Project
from modeling.analysis.species import Transfer
from modeling.wording import count

WEIGHTS = (
    "1 is the average among subjects of the same host and outcome. Those that are hard to call "
    "with what holds in {} count for less."
)


def layout(project: Project, query: Query) -> list[Component | None]:
    model = project.model()
    if (transfer := model.transfer) is None:
        return []
    if transfer.accuracy:
        verdict = [html.P(transfer.sentence, className="verdict"), _scores(transfer)]
    else:
        verdict = [note(transfer.sentence, "Not checked", warning=True)]
    weights = transfer.weights.sort_values("weight", kind="stable")
    columns = [
        column("subject", "Subject"),
        column("host", "Host", flex=1.4),
        column("outcome", "Outcome"),
        column("weight", "Weight", ".2f", minWidth=80, maxWidth=90),
    ]
    both = [
        graph("species-weights", subject_weights(weights, model.labels), "weights", 242),
        table("species-subjects", weights, "weights", columns, rows=6),
    ]
    return [
        chance_warning(model) if transfer.accuracy else None,
        card("Did borrowing help?", *verdict, html.P(_sharing(transfer), className="muted small")),
        card(
            "How much each borrowed subject counted",
            html.Div(both, className="columns"),
            lead=WEIGHTS.format(transfer.target),
        ),
    ]


def _sharing(transfer: Transfer) -> str:
    why = "called held-out subjects best" if len(transfer.together) else "is assumed"
    return (
        f"A sharing of {transfer.sharing:g} {why} (0 borrows none of the outcome's effects; 1 "
        "takes all hosts as alike). It is a setting: Modules shows how alike they are."
    )


def _scores(transfer: Transfer) -> Component:
    names = {"with": "With the other hosts", "without": f"{transfer.target} alone"}
    head: list[Any] = [hint("Log loss", LOG_LOSS), hint("AUC (90% range)", AUC), "Called right"]
    rows = []
    for key, scores in transfer.accuracy.items():
        low, high = map(auc, scores.auc_interval)
        right = f"{int(scores.right * 100 + 1e-6)}%"  # rounded down, like the AUC
        cells = [f"{scores.log_loss:.2f}", f"{auc(scores.auc)} ({low} to {high})", right]
        rows.append(
            html.Tr([html.Td(names[key]), *(html.Td(c, className="number") for c in cells)])
        )
    checked = html.Th(f"On {count(transfer.accuracy['with'].subjects, 'held-out subject')}")
    header = html.Tr([checked, *(html.Th(name, className="number") for name in head)])
    return html.Table(
        [html.Thead(header), html.Tbody(rows)], id="species-scores", className="plain"
    )
