"""The pages of a project, in the order of the side bar.

A page is a module with a `PAGE = Page(slug, title, icon, layout, register)`, listed in `PAGES`.
`layout(project, query)` draws it from the project and the address's query, on every visit.
`register(app)` adds its callbacks. Component ids start with the page's slug.

    def layout(project: Project, query: Query) -> Component:
        return page_frame("Ask", "One line on its use", fit_guard(project) or _body(project, query))

    def register(app: Dash) -> None:
        @app.callback(Output("ask-answer", "children"), Input("ask-gene", "value"), PROJECT)
        def answer(gene: str, project_id: str) -> str:
            model = open_project(project_id).model()
            remember(gene=gene)

`open_project` (in `dashboard.session`) checks access on every call, and `model()` refuses a fit
that is out of date. An `InputError` raised in a callback is shown as a notification. `PROJECT`,
`href`, `remember`, `go` and `redraw` are in `dashboard.components.navigation`.
"""

from dashboard.pages import (
    ask,
    data,
    key_molecules,
    knockouts,
    model,
    network,
    pathways,
    species,
    time,
    tolerance,
)
from dashboard.pages.page import Page

PAGES: tuple[Page, ...] = (
    data.PAGE,
    tolerance.PAGE,
    network.PAGE,
    model.PAGE,
    ask.PAGE,
    key_molecules.PAGE,
    pathways.PAGE,
    knockouts.PAGE,
    time.PAGE,
    species.PAGE,
)
