"""Clicks on controls that are often drawn again. The browser's side is assets/gestures.js."""

from dash import ClientsideFunction, Dash, Input, Output


def gestures(app: Dash, store: str, *controls: Input) -> Input:
    """Gives the `id` and `value` of the control just used. The page needs a store `store`."""
    latest = ClientsideFunction("gestures", "latest")
    app.clientside_callback(latest, Output(store, "data"), *controls, prevent_initial_call=True)
    return Input(store, "data")
