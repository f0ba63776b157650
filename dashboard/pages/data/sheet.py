"""The sample sheet: which column is what, its cells, and the samples left out."""

from typing import Any
from urllib.parse import quote

import dash_mantine_components as dmc
import pandas as pd
from dash import ALL, Dash, Input, State, ctx, html, set_props
from dash.development.base_component import Component

from dashboard.components import card, column, empty_state, icon, notify, records, table
from dashboard.components.navigation import PROJECT, clicked, redraw, redraw_steps
from dashboard.components.site import on_site
from dashboard.components.studies import STUDY
from dashboard.session import open_project
from dashboard.workspace import Project, sources
from dashboard.workspace.sheet_editing import roles_of
from modeling.wording import count

ROLES = {
    "sample": ("Sample", "Its id in the tables"),
    "outcome": ("Outcome", "How the host fared"),
    "subject": ("Subject", "The person or animal"),
    "time": ("Time", "Such as 24h or Day 3"),
    "host": ("Host", "Species or strain"),
    "pathogen": ("Pathogen", "What infected it"),
    "load": ("Load", "Amount of pathogen"),
    "health": ("Health", "Such as body weight"),
    "batch": ("Batch", "Processed together"),
    "holdout_group": ("Holdout group", "Such as cage or litter"),
}
NO_COLUMN = "none"  # other choices are a heading after an equals sign


def template_link(project: Project) -> Component:
    study = f"/{quote(project.study_name)}" if project.study_name else ""
    address = on_site(f"/api/projects/{project.id}/template{study}")
    label: list[Any] = [icon("download"), "Sample sheet template"]
    return html.A(label, href=address, download="samples.csv", className="link-button")


def sheet_view(project: Project) -> list[Component]:
    cells = sources.typed_sheet(project.folder, project.contents)
    if cells.empty:
        about = (
            "Fill in the template, which lists the samples of your tables, and drop it in Files."
        )
        return [empty_state("No sample sheet yet", about, template_link(project), "table")]
    return [_roles(project, cells), _cells(project, cells), _left_out(project)]


def register(app: Dash) -> None:
    @app.callback(
        Input({"type": "data-role", "role": ALL}, "value"),
        STUDY,
        State(PROJECT.component_id, "data", allow_optional=True),
        prevent_initial_call=True,
    )
    def choose_role(_: object, study: str | None, project_id: str) -> None:
        if select := clicked():
            redraw()  # also when refused, to put the control back
            heading = ctx.triggered[0]["value"].partition("=")[2]
            open_project(project_id).part(study).choose_role(select["role"], heading or None)

    @app.callback(
        Input("data-sheet", "cellValueChanged"), STUDY, PROJECT, prevent_initial_call=True
    )
    def edit(changes: list[dict[str, Any]] | None, study: str | None, project_id: str) -> None:
        project = open_project(project_id).part(study)
        typed = [
            (change["data"]["row"], bytes.fromhex(change["colId"]).decode(), change.get("value"))
            for change in changes or []
        ]
        before = roles_of(project.folder, project.contents), _ids(project)
        try:
            project.edit_sheet(*((row, name, str(text or "")) for row, name, text in typed))
        finally:  # the grid alone is drawn again, so that she can type on
            set_props("data-sheet", {"rowData": records(_rows(project))})
        set_props("data-revert", {"disabled": not sources.cell_edits(project.contents)})
        same = before == (roles_of(project.folder, project.contents), _ids(project))
        (redraw_steps if same else redraw)()

    @app.callback(
        Input("data-add-column", "n_clicks"),
        Input("data-column-name", "n_submit"),
        State("data-column-name", "value"),
        STUDY,
        PROJECT,
        prevent_initial_call=True,
    )
    def add_column(_: int, __: int, name: str | None, study: str | None, project_id: str) -> None:
        open_project(project_id).part(study).add_column(name or "")
        redraw()

    @app.callback(Input("data-revert", "n_clicks"), prevent_initial_call=True)
    def confirm_revert(_: int) -> None:
        about = html.P("Every cell you changed and every column you added will be lost.")
        button = dmc.Button("Revert", id={"type": "data-revert", "sure": 1}, color="red")
        fields = dmc.Stack([about, dmc.Group(button, justify="flex-end")])
        title = "Go back to the sheet as uploaded?"
        set_props("data-dialog", {"opened": True, "title": title, "children": fields})

    @app.callback(
        Input({"type": "data-revert", "sure": ALL}, "n_clicks"),
        STUDY,
        State(PROJECT.component_id, "data", allow_optional=True),
        prevent_initial_call=True,
    )
    def revert(_: object, study: str | None, project_id: str) -> None:
        if clicked():
            open_project(project_id).part(study).revert_sheet()
            notify("The sample sheet is as it was uploaded.")
            redraw()

    @app.callback(Input("data-left-out", "value"), STUDY, PROJECT, prevent_initial_call=True)
    def leave_out(samples: list[str], study: str | None, project_id: str) -> None:
        redraw()
        open_project(project_id).part(study).leave_out(samples)


def _ids(project: Project) -> list[str]:
    sheet = sources.sheet_of(project.folder, project.contents)
    return [] if sheet is None else sheet.index.tolist()


def _roles(project: Project, cells: pd.DataFrame) -> Component:
    taken = roles_of(project.folder, project.contents)
    carried = not project.contents.of_kind("samples")
    columns: list[Any] = [{"value": f"={name}", "label": name} for name in cells]
    selects = [
        dmc.Select(
            id={"type": "data-role", "role": role},
            label=label,
            description=about,
            data=[{"value": NO_COLUMN, "label": "None"}] * (role != "sample") + columns,
            value=f"={taken[role]}" if role in taken else NO_COLUMN,
            allowDeselect=False,
            size="xs",
            className="unset" * (role not in taken),
            disabled=not project.can_edit or (carried and role == "sample"),
        )
        for role, (label, about) in ROLES.items()
    ]
    derived = " The outcomes are now derived from health and load." * bool(project.settings.derived)
    lead = f"Guessed from their names. Only the sample and the outcome are needed.{derived}"
    return card("Which column is what", html.Div(selects, className="roles"), lead=lead)


def _field(heading: str) -> str:
    """In hex, as a heading can be any text."""
    return heading.encode().hex()


def _rows(project: Project) -> pd.DataFrame:
    """The cells, with each row's name and the fields that differ from the file."""
    now, uploaded = (
        sources.typed_sheet(project.folder, project.contents, edited).rename(columns=_field)
        for edited in (True, False)
    )
    differs = now.ne(uploaded.reindex(columns=now.columns, fill_value="")).to_numpy()
    return now.assign(row=now.index, edited=[now.columns[row].tolist() for row in differs])


def _cells(project: Project, cells: pd.DataFrame) -> Component:
    ids = roles_of(project.folder, project.contents)["sample"]
    carried = not project.contents.of_kind("samples")
    columns = [
        column(
            _field(name),
            name,
            minWidth=max(120, 8 * len(name) + 36),
            editable=project.can_edit and not (carried and name == ids),
            pinned="left" if name == ids else None,
            cellClassRules={"edited": "params.data.edited.includes(params.colDef.field)"},
        )
        for name in cells
    ]
    typing = {
        "enableCellTextSelection": False,
        "enterNavigatesVerticallyAfterEdit": True,
        "stopEditingWhenCellsLoseFocus": True,
    }
    rows = min(9, len(cells) + 1)
    grid = table(
        "data-sheet", _rows(project), "samples", columns, rows, typing, getRowId="params.data.row"
    )
    title = count(len(cells), "sample")
    if not project.can_edit:
        return card(title, grid)
    label: dict[str, Any] = {"aria-label": "Name of a new column"}
    unedited = not sources.cell_edits(project.contents)
    actions = [
        dmc.TextInput(id="data-column-name", placeholder="New column", size="xs", w=130, **label),
        dmc.Button("Add column", id="data-add-column", variant="default", size="xs"),
        dmc.Button(
            "Revert edits", id="data-revert", variant="default", size="xs", disabled=unedited
        ),
    ]
    lead = "Click a cell and type to change it. Your file stays as it was."
    return card(title, grid, lead=lead, actions=actions)


def _left_out(project: Project) -> Component:
    chosen = list(project.settings.left_out)
    label: dict[str, Any] = {"aria-label": "Samples left out"}
    select = dmc.MultiSelect(
        id="data-left-out",
        data=list(dict.fromkeys([*chosen, *_ids(project)])),
        value=chosen,
        placeholder="Type a sample's id",
        searchable=True,
        limit=50,
        disabled=not project.can_edit,
        **label,
    )
    return card("Samples left out", select, lead="No page and no fit uses these.")
