"""Serving the dashboard with waitress."""

import gc
import logging
import re
import secrets
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import waitress

from dashboard.app import create_app
from dashboard.components.upload import UPLOAD_LIMIT
from dashboard.guard import LOOPBACK
from dashboard.logs import keep_data_out_of_logs
from dashboard.workspace import Workspace
from dashboard.workspace.accounts import Accounts
from dashboard.workspace.demos import install_demos
from dashboard.workspace.job_limits import JobLimits
from modeling import InputError

EVERY_ADDRESS = ("0.0.0.0", "::")
PUBLIC_URL = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w~-][\w.~-]*)*", re.ASCII)
UNENCRYPTED = (
    "Passwords and data cross the network unencrypted. Put an https proxy in front of CROM3TOP, "
    "and give its address as --public-url."
)


def serve(
    host: str = "127.0.0.1",
    port: int = 8050,
    home: Path | str | None = None,
    open_browser: bool = True,
    public_url: str = "",
    limits: JobLimits = JobLimits(),  # noqa: B008 (it is frozen)
) -> None:
    """Run until interrupted. Port 0 takes any free port."""
    public_url = _checked(public_url)
    keep_data_out_of_logs()
    with _listen(host, port) as listener, closing(Workspace(home, limits=limits)) as workspace:
        install_demos(workspace)
        token = secrets.token_urlsafe(24)
        app = create_app(workspace, token, None if host in EVERY_ADDRESS else host, public_url)
        server = waitress.create_server(
            app.server,
            sockets=[listener],
            threads=8,
            max_request_body_size=UPLOAD_LIMIT + 1,
            **_behind_proxy(public_url),
        )
        # A page's first load briefly queues requests, which is no cause for a warning.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        address = public_url or f"http://{_link_host(host)}:{listener.getsockname()[1]}"
        if Accounts(workspace.store).in_use():
            link, words = f"{address}/sign-in", "Sign in at"
        else:
            link, words = f"{address}/?token={token}", "Open this link, which signs you in"
        print(f"CROM3TOP is running. {words}:\n\n    {link}\n")
        reached_as = urlsplit(public_url).hostname or host
        if address.startswith("http:") and reached_as not in LOOPBACK:
            print(UNENCRYPTED)
        print(f"Projects are kept in {workspace.store.home}. Press Ctrl+C to stop.", flush=True)
        if open_browser and not public_url:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        gc.freeze()  # or every full collection would walk all the libraries, and stall requests
        server.run()


def _checked(public_url: str) -> str:
    if public_url and not PUBLIC_URL.fullmatch(public_url.rstrip("/")):
        raise InputError(
            f"--public-url {public_url} is not a plain address. Write it like "
            "https://lab.example/crom3top."
        )
    return public_url.rstrip("/")


def _behind_proxy(public_url: str) -> dict[str, Any]:
    """Only the visitor's address is taken from the proxy, and it serves only to slow guessing."""
    if not public_url:
        return {}
    public = urlsplit(public_url)
    trust = {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for"}
    return {"url_scheme": public.scheme, "url_prefix": public.path, **trust}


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
