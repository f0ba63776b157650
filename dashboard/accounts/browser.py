"""What one browser's session says about who is signed in."""

import re
from urllib.parse import urlsplit

from flask import current_app, g, redirect, request, session
from werkzeug import Response

from dashboard.components.site import on_site
from dashboard.session import current_workspace
from dashboard.workspace.accounts import Accounts, User, folded

PAGE = re.compile(r"/(p/[\w-]+/[\w-]+|account|people)?")


def current_accounts() -> Accounts:
    return Accounts(current_workspace().store)


def signed_in() -> str | None:
    return current_accounts().signed_in(session["sign_in"]) if "sign_in" in session else None


def begin(user: User) -> None:
    """Always with a new key, so that a cookie planted beforehand gains nothing."""
    current_accounts().sign_out(session.get("sign_in", ""))
    session.permanent = True
    session.update(sign_in=current_accounts().sign_in(user.id), known=folded(user.name))
    g.user = user.id


def end() -> None:
    current_accounts().sign_out(session.get("sign_in", ""))
    for key in session.keys() - {"known", "_permanent"}:
        del session[key]
    g.user = None


def verify(name: str, password: str) -> User | None:
    known = session.get("known") == folded(name)
    return current_app.extensions["throttle"].verify(name, password, request.remote_addr, known)


def way_back() -> str:
    """Where to go after signing in: the page that the user came from, if it is one of ours."""
    try:
        given = urlsplit(request.values.get("next") or request.referrer or "")
    except ValueError:
        return on_site("/")
    path = given.path.removeprefix(on_site(""))
    if not PAGE.fullmatch(path):
        return on_site("/")
    return on_site(path) + (given.query and f"?{given.query}")


def see(path: str) -> Response:
    return redirect(on_site(path), 303)
