"""The checks that every request passes. Where a request comes from never signs anyone in."""

import secrets
from datetime import timedelta
from urllib.parse import quote, urlencode, urlsplit

from flask import Flask, abort, g, request
from werkzeug import Response

from dashboard.accounts import browser
from dashboard.workspace import OWNER, Workspace
from dashboard.workspace.accounts import Accounts
from dashboard.workspace.accounts_throttle import Throttle

CSRF_COOKIE, CSRF_HEADER = "_csrf_token", "X-CSRFToken"  # the names that Dash uses
LOOPBACK = ("localhost", "127.0.0.1", "::1")
STATIC = ("/assets/", "/_dash-component-suites/")
FORM_LIMIT, CALLBACK_LIMIT = 10_000, 50 * 10**6  # bytes; these are read into memory, unlike files


def protect(
    server: Flask,
    workspace: Workspace,
    token: str,
    host: str | None,
    public_url: str,
    script_hashes: list[str],
) -> None:
    """Add sign-in, Host and CSRF checks, and a same-origin content policy."""
    public = urlsplit(public_url)
    host, secure, root = public.hostname or host, public.scheme == "https", public.path or "/"
    server.extensions.update(workspace=workspace, throttle=Throttle(Accounts(workspace.store)))
    server.config.update(
        PUBLIC_URL=public_url,
        APPLICATION_ROOT=root,
        SECRET_KEY=workspace.store.secret("session"),
        # Browsers share cookies between ports, so each home needs its own name.
        SESSION_COOKIE_NAME=f"crom3top-{workspace.store.secret('cookie name')[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=secure,
        SESSION_REFRESH_EACH_REQUEST=False,  # or a slow reply would bring an older cookie back
        PERMANENT_SESSION_LIFETIME=timedelta(days=90),
    )
    policy = (
        f"default-src 'self'; script-src 'self' {' '.join(script_hashes)}; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    )

    @server.before_request
    def check() -> Response | None:
        g.csrf = request.cookies.get(CSRF_COOKIE) or secrets.token_urlsafe(24)
        g.user = None if request.path.startswith(STATIC) else browser.signed_in()
        if host and urlsplit(f"//{request.host}").hostname not in (*LOOPBACK, host.lower()):
            abort(
                400,
                "CROM3TOP does not answer to this name. Use the link that it printed or, behind "
                "a proxy, start it with --public-url.",
            )
        if request.method not in ("GET", "HEAD"):
            if not request.path.startswith("/api/"):
                form = request.blueprint == "accounts"
                request.max_content_length = FORM_LIMIT if form else CALLBACK_LIMIT
            _require_own_page()
        elif "token" in request.args:
            return _follow_printed_link(token, hosted=bool(public_url))
        return None

    @server.after_request
    def finish(response: Response) -> Response:
        if "user" in g and not request.path.startswith(STATIC):
            if g.user is None and response.status_code == 403 and _is_download_link():
                response = browser.see("/sign-in")
            response.headers["X-Signed-In"] = "yes" if g.user else "no"  # for connection.js
            response.headers["Cache-Control"] = "no-store"
            if CSRF_COOKIE not in request.cookies and response.mimetype == "text/html":
                response.set_cookie(CSRF_COOKIE, g.csrf, path=root, secure=secure, samesite="Lax")
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        return response


def _require_own_page() -> None:
    given = request.headers.get(CSRF_HEADER, "")
    if request.blueprint == "accounts":
        given = request.form.get("csrf", given)
    # A site on another port or subdomain can set our cookie, but cannot forge this header.
    foreign = request.headers.get("Sec-Fetch-Site") in ("same-site", "cross-site")
    if foreign or not _same(given, g.csrf):
        abort(403, "This request did not come from the dashboard. Reload the page.")


def _is_download_link() -> bool:
    return request.path.startswith("/api/") and request.headers.get("Sec-Fetch-Mode") == "navigate"


def _follow_printed_link(token: str, hosted: bool) -> Response:
    query, accounts = request.args.to_dict(), browser.current_accounts()
    if _same(query.pop("token"), token) and not accounts.in_use():
        browser.begin(accounts.user(OWNER))
        if hosted:
            return browser.see("/account")
    # The token leaves the address bar, so that a copied address never carries it.
    path = "/" + quote(request.path.lstrip("/"))
    return browser.see(f"{path}?{urlencode(query)}" if query else path)


def _same(given: str, expected: str) -> bool:
    return secrets.compare_digest(given.encode(), expected.encode())
