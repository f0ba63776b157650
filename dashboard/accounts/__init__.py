"""Signing in and managing people: plain forms, which password managers understand."""

from flask import Blueprint, render_template
from werkzeug.exceptions import Forbidden

from dashboard.accounts import people, signing_in
from dashboard.accounts.browser import current_accounts
from dashboard.session import current_user
from dashboard.workspace import OWNER, accounts
from dashboard.workspace.errors import AccessError
from modeling import InputError

pages = Blueprint("accounts", __name__, template_folder="templates")
pages.add_url_rule("/sign-in", view_func=signing_in.sign_in, methods=["GET", "POST"])
pages.add_url_rule("/sign-out", view_func=signing_in.sign_out, methods=["POST"])
pages.add_url_rule("/join", view_func=signing_in.join, methods=["GET", "POST"])
pages.add_url_rule("/account", view_func=signing_in.account, methods=["GET", "POST"])
pages.add_url_rule("/people", view_func=people.people, methods=["GET", "POST"])


@pages.context_processor
def _on_every_page() -> dict[str, object]:
    user = current_user()
    return {
        "me": current_accounts().user(user) if user else None,
        "owner": OWNER,
        "shortest": accounts.SHORTEST_PASSWORD,
        "longest": accounts.LONGEST_NAME,
    }


@pages.errorhandler(InputError)
def _refuse(error: InputError) -> tuple[str, int]:
    status = 403 if isinstance(error, AccessError) else 400
    return render_template("refused.html", error=error), status


@pages.errorhandler(Forbidden)
def _refuse_stale_form(error: Forbidden) -> tuple[str, int]:
    return render_template("refused.html", error=error.description), 403
