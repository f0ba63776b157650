"""Starting jobs with the settings on screen, and the model file."""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, ctx

from dashboard.components.navigation import PROJECT, clicked, redraw
from dashboard.session import open_project


def register(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("model", "chooseByHand"),
        Output("model-automatic", "checked"),
        Input("model-count", "value"),
        prevent_initial_call=True,
    )

    @app.callback(
        Input("model-fit", "n_clicks", allow_optional=True),
        Input("model-discover", "n_clicks"),
        State("model-automatic", "checked"),
        State("model-count", "value"),
        State("model-structure", "value", allow_optional=True),
        State("model-clinical", "value", allow_optional=True),
        State("model-time", "checked", allow_optional=True),
        State("model-target", "value", allow_optional=True),
        PROJECT,
        prevent_initial_call=True,
    )
    def start(
        _fit: int,
        _discover: int,
        automatic: bool,
        count: int,
        structure: str,
        clinical: list[str],
        use_time: bool | None,
        target: str | None,
        project_id: str,
    ) -> None:
        if not clicked():
            return
        project, fitting = open_project(project_id), ctx.triggered_id == "model-fit"
        advanced: dict[str, Any] = {
            "structure": structure,
            "clinical": clinical,
            "use_time": use_time is not False,
        }
        advanced["target_host"] = target
        project.update_settings(
            modules=None if automatic else count, **(advanced if fitting else {})
        )
        project.start("fit" if fitting else "modules")
        redraw()

    @app.callback(
        Input("model-evaluate", "n_clicks", allow_optional=True),
        State("model-held-out", "value", allow_optional=True),
        PROJECT,
        prevent_initial_call=True,
    )
    def evaluate(_: int, column: str | None, project_id: str) -> None:
        if clicked():
            open_project(project_id).start_evaluation(column)
            redraw()
