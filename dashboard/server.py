"""Serving the dashboard with waitress."""

import logging
import secrets
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import closing
from pathlib import Path

import waitress

from dashboard.app import create_app
from dashboard.components.upload import UPLOAD_LIMIT
from dashboard.workspace import Workspace
from dashboard.workspace.demos import install_demos
from modeling import InputError

EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(
    host: str = "127.0.0.1",
    port: int = 8050,
    home: Path | str | None = None,
    open_browser: bool = True,
) -> None:
    """Run until interrupted. Port 0 takes any free port."""
    with _listen(host, port) as listener, closing(Workspace(home)) as workspace:
        install_demos(workspace)
        token = secrets.token_urlsafe(24)
        app = create_app(workspace, token, host=None if host in EVERY_ADDRESS else host)
        server = waitress.create_server(
            app.server, sockets=[listener], threads=8, max_request_body_size=UPLOAD_LIMIT + 1
        )
        # A page's first load briefly queues requests, which is no cause for a warning.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        link = f"http://{_link_host(host)}:{listener.getsockname()[1]}/?token={token}"
        print(f"CROM3TOP is running. Open this link, which signs you in:\n\n    {link}\n")
        print(f"Projects are kept in {workspace.store.home}. Press Ctrl+C to stop.", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        server.run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. If CROM3TOP is already "
            "running, use the link it printed; otherwise choose another --port."
        ) from error


def _link_host(host: str) -> str:
    if host in EVERY_ADDRESS:
        return "localhost"
    return f"[{host}]" if ":" in host else host
