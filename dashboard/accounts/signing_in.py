"""The pages on which people sign in and choose their passwords."""

from flask import flash, redirect, render_template, request
from flask.typing import ResponseReturnValue

from dashboard.accounts import browser
from dashboard.accounts.browser import current_accounts, see
from dashboard.session import current_user
from dashboard.workspace.accounts_throttle import TooManyAttemptsError
from modeling import InputError


def sign_in() -> ResponseReturnValue:
    back, error = browser.way_back(), None
    if request.method == "POST":
        try:
            if user := browser.verify(request.form["name"], request.form["password"]):
                browser.begin(user)
                return redirect(back, 303)
            error = InputError("The name or the password is wrong.")
        except InputError as refusal:
            error = refusal
    elif current_user():
        return redirect(back, 303)
    return _form("sign_in.html", error, back=back, in_use=current_accounts().in_use())


def sign_out() -> ResponseReturnValue:
    browser.end()
    return see("/sign-in?next=/")


def join() -> ResponseReturnValue:
    """Opening the link does not use it up: mail programs open links to scan them."""
    accounts, token, error = current_accounts(), request.args.get("key", ""), None
    invitation = accounts.invitation(token)
    user = accounts.user(invitation.user) if invitation.user else None
    if request.method == "POST":
        try:
            name = user.name if user else request.form["name"]
            browser.begin(accounts.accept(token, name, _new_password()))
            return see("/")
        except InputError as refusal:
            error = refusal
    return _form("join.html", error, user=user)


def account() -> ResponseReturnValue:
    if (user_id := current_user()) is None:
        return see("/sign-in?next=/account")
    accounts, error = current_accounts(), None
    if request.method == "POST":
        user = accounts.user(user_id)
        try:
            if user.has_password and not browser.verify(user.name, request.form["current"]):
                raise InputError("Your current password is wrong. Nothing was changed.")
            name = user.name if user.has_password else request.form["name"]
            browser.begin(accounts.set_password(user.id, name, _new_password()))
            flash("Your password is saved. Your other browsers are signed out.")
            return see("/account" if user.has_password else "/people")
        except InputError as refusal:
            error = refusal
    return _form("account.html", error)


def _new_password() -> str:
    if request.form["password"] != request.form["again"]:
        raise InputError("The two passwords differ. Type them again.")
    return request.form["password"]


def _form(template: str, error: InputError | None, **values: object) -> tuple[str, int]:
    status = 429 if isinstance(error, TooManyAttemptsError) else 400 if error else 200
    return render_template(template, error=error, **values), status
