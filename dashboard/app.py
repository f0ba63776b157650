"""The Dash application."""

from urllib.parse import urlsplit

import dash_cytoscape
from dash import Dash

from dashboard import accounts, shell
from dashboard.components import jobs, navigation, read_only, sharing
from dashboard.components.feedback import notify
from dashboard.components.upload import UPLOAD_LIMIT
from dashboard.guard import protect
from dashboard.pages import PAGES, projects
from dashboard.resources import resource
from dashboard.routes import routes
from dashboard.workspace import Workspace

INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title>
<link rel="icon" type="image/svg+xml" href="{%root%}assets/logo.svg">{%css%}</head>
<body>{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer></body>
</html>"""


def create_app(
    workspace: Workspace, token: str, host: str | None = "127.0.0.1", public_url: str = ""
) -> Dash:
    """`token` signs the owner in, until she has a password.

    Requests must name loopback, or the host of `public_url`, or without one `host` (None: any).
    """
    root = f"{urlsplit(public_url).path}/"
    dash_cytoscape.load_extra_layouts()  # SVG export is in the same bundle
    app = Dash(
        __name__,
        title="CROM3TOP",
        update_title="",
        index_string=INDEX.replace("{%root%}", root),
        routes_pathname_prefix="/",
        requests_pathname_prefix=root,
        assets_folder=str(resource("assets")),
        suppress_callback_exceptions=True,
        on_error=_report,
        add_log_handler=False,
    )
    app.layout = shell.layout  # drawn within a request, which knows the path prefix
    for part in (shell, navigation, jobs, read_only, sharing, projects):
        part.register(app)
    for page in PAGES:
        page.register(app)
    app.server.config["MAX_CONTENT_LENGTH"] = UPLOAD_LIMIT
    app.server.register_blueprint(routes)
    app.server.register_blueprint(accounts.pages)
    protect(app.server, workspace, token, host, public_url, list(app.csp_hashes()))
    return app


def _report(error: Exception) -> None:
    """A callback that raises changes nothing on the page, and says why."""
    notify(shell.explain(error), error=True)
