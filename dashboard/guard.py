"""The checks that every request passes."""

import secrets
from datetime import timedelta
from urllib.parse import urlencode, urlsplit

from flask import Flask, abort, g, redirect, request, session
from werkzeug import Response

from dashboard.workspace import OWNER, Workspace

CSRF_COOKIE, CSRF_HEADER = "_csrf_token", "X-CSRFToken"  # the names that Dash uses
LOOPBACK = ("localhost", "127.0.0.1", "::1")


def protect(
    server: Flask, workspace: Workspace, token: str, host: str | None, script_hashes: list[str]
) -> None:
    """Add sign-in by `token`, Host and CSRF checks, and a same-origin content policy."""
    server.extensions["workspace"] = workspace
    server.config.update(
        SECRET_KEY=workspace.store.secret("session"),
        # Browsers share cookies between ports, so each home needs its own name.
        SESSION_COOKIE_NAME=f"crom3top-{workspace.store.secret('cookie name')[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=timedelta(days=90),
    )
    policy = (
        f"default-src 'self'; script-src 'self' {' '.join(script_hashes)}; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )

    @server.before_request
    def check() -> Response | None:
        g.user = session.get("user")
        if host and urlsplit(f"//{request.host}").hostname not in (*LOOPBACK, host.lower()):
            abort(400, "CROM3TOP does not answer to this name. Use the link that it printed.")
        if request.method not in ("GET", "HEAD"):
            cookie = request.cookies.get(CSRF_COOKIE, "")
            if not cookie or not _same(cookie, request.headers.get(CSRF_HEADER, "")):
                abort(403, "This request did not come from the dashboard. Reload the page.")
        elif "token" in request.args:
            return _sign_in(token)
        return None

    @server.after_request
    def add_headers(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "no-referrer"
        if CSRF_COOKIE not in request.cookies and response.mimetype == "text/html":
            response.set_cookie(CSRF_COOKIE, secrets.token_urlsafe(24), samesite="Lax")
        return response


def _sign_in(token: str) -> Response:
    query = request.args.to_dict()
    if _same(query.pop("token"), token):
        session.permanent = True
        session["user"] = OWNER
    # The token leaves the address bar, so that a copied address never carries it.
    path = "/" + request.path.lstrip("/\\")
    return redirect(f"{path}?{urlencode(query)}" if query else path)


def _same(given: str, expected: str) -> bool:
    return secrets.compare_digest(given.encode(), expected.encode())
