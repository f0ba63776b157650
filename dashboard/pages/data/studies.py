"""A project's studies side by side, how their molecules matched, and adding another."""

from typing import Any

import dash_mantine_components as dmc
import pandas as pd
from dash import ALL, Dash, Input, State, dcc, html, set_props
from dash.development.base_component import Component

from dashboard.components import card, error_message, hint, notify
from dashboard.components.navigation import PROJECT, clicked, go, href
from dashboard.components.studies import STUDY
from dashboard.session import open_project
from dashboard.workspace import Project
from dashboard.workspace.errors import AccessError, ConflictError
from dashboard.workspace.hosts import hosts_of
from dashboard.workspace.studies import study_name
from modeling import InputError
from modeling.study.matching import MATCHED, MERGED, OWN
from modeling.wording import count, examples

MEANINGS = {
    MATCHED: ("Matched", "Also measured in another host, itself or as its ortholog."),
    MERGED: ("Merged", "Shares its ortholog with another of this host's: the two became one."),
    OWN: ("This host only", "No counterpart in another host. It still counts for this one."),
}
NO_HOST = "No “host” column, so its species is guessed from its gene symbols. Add one to be sure."
NO_OUTCOMES = "No outcomes. If its sheet has them, choose the column below."
ADDING = (
    "Another species, cohort or platform, with its own sample sheet and tables. Give each sheet a "
    "“host” column, such as human or mouse."
)


def study_button(action: str, label: str, **props: Any) -> Component:
    return dmc.Button(label, id={"type": "data-study", "action": action}, **props)


def studies_card(project: Project, shown: Project) -> Component | None:
    """For several studies, or for one that holds several species."""
    try:
        joined = project.plan().whole
    except InputError:
        joined = None
    matching = joined.matching if joined else None
    if not project.studies and matching is None:
        return None
    rows = []
    for name in project.studies or [""]:
        part, own = project.part(name), None
        if joined and matching is not None:
            sheet = joined.samples[joined.samples["study"] == name] if name else joined.samples
            own = matching[matching["host"].isin(sheet["host"])]
        rows.append(_row(part, own, part.study_name == shown.study_name))
    head = [html.Th("Study"), html.Th("Host"), html.Th("Samples", className="number")]
    head += [html.Th(hint(*meaning), className="number") for meaning in MEANINGS.values()]
    lead = "Genes and proteins are joined under their human symbols, through orthologs."
    if matching is None:
        lead = "Their molecules are matched once every study is ready."
    elif not (matching["name"] != matching["id"].str.partition(":")[2]).any():
        lead = "Molecules are joined by name."
    body = [html.Thead(html.Tr(head)), html.Tbody(rows)]
    return card("Studies", html.Table(body, id="data-studies", className="plain"), lead=lead)


def register(app: Dash) -> None:
    @app.callback(
        Input({"type": "data-study", "action": ALL}, "n_clicks"),
        State("data-study-name", "value", allow_optional=True),
        STUDY,
        State(PROJECT.component_id, "data", allow_optional=True),
        prevent_initial_call=True,
    )
    def change_study(_: object, typed: str | None, study: str, project_id: str) -> None:
        if not (button := clicked()):
            return
        project = open_project(project_id)
        try:
            match button["action"]:
                case "new":
                    _ask("Add a study", "", ADDING, [html.Div(), study_button("add", "Add")])
                case "open":
                    remove = study_button("remove", "Remove study", color="red", variant="subtle")
                    about = "Removing a study also removes its files from this project."
                    _ask(study, study, about, [remove, study_button("rename", "Save")])
                case "add":
                    project.add_study(name := study_name(typed))
                    go(href(project_id, "data", study=name))
                case "rename":
                    project.rename_study(study, name := study_name(typed))
                    go(href(project_id, "data", study=name))
                case "remove":
                    project.remove_study(study)
                    notify(f"Removed {study}.")
                    go(href(project_id, "data"))
        except (AccessError, ConflictError):
            raise  # the dialog may not be there to show it
        except InputError as error:
            set_props("data-refusal", {"children": error_message(str(error))})


def _ask(title: str, name: str, about: str, buttons: list[Any]) -> None:
    focused: dict[str, Any] = {"data-autofocus": True}
    fields = [
        html.P(about, className="muted"),
        dmc.TextInput(id="data-study-name", label="Study name", value=name, **focused),
        html.Div(id="data-refusal"),
        dmc.Group(buttons, justify="space-between"),
    ]
    set_props("data-dialog", {"opened": True, "title": title, "children": dmc.Stack(fields)})


def _row(part: Project, matching: pd.DataFrame | None, shown: bool) -> Component:
    name = part.study_name
    link = dcc.Link(name, href(part.id, "data", study=name)) if name else "This project"
    try:
        study = part.study_as_read()
    except InputError:
        waiting = html.Td("Needs a sample sheet and a table.", colSpan=5, className="caution")
        return html.Tr([html.Td(link), waiting], className="shown" * shown)
    cautions = [NO_HOST] * (not hosts_of(study))
    cautions += [NO_OUTCOMES] * bool(study.column("outcome").isna().all())
    size = f"{len(study.samples):,}"
    if study.column("subject").notna().all():
        size += f" from {count(study.column('subject').nunique(), 'subject')}"
    numbers = [
        "" if matching is None else f"{(matching['how'] == how).sum():,}" for how in MEANINGS
    ]
    cells = [
        html.Td([link, *(html.Div(text, className="caution small") for text in cautions)]),
        html.Td(examples(hosts_of(study))),
        *(html.Td(text, className="number") for text in [size, *numbers]),
    ]
    return html.Tr(cells, className="shown" * (shown and bool(name)))
