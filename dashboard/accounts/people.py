"""The administrator's page."""

from flask import abort, flash, render_template, request
from flask.typing import ResponseReturnValue

from dashboard.accounts.browser import current_accounts, see
from dashboard.components.dates import moment
from dashboard.components.site import full_address
from dashboard.session import current_user


def people() -> ResponseReturnValue:
    if (me := current_user()) is None:
        return see("/sign-in?next=/people")
    accounts = current_accounts()
    accounts.require_admin(me)
    if not accounts.in_use():  # the printed link must be retired before anyone else comes in
        return see("/account")
    made = {}
    if request.method == "POST":
        if not (token := _act(me, request.form["action"], request.form.get("subject", ""))):
            return see("/people")
        made = {"link": full_address(f"/join?key={token}"), "made": accounts.invitation(token)}
    elif "remove" in request.args:
        return render_template("remove.html", user=accounts.user(request.args["remove"]))
    lists = {"users": accounts.users(), "invitations": accounts.invitations()}
    return render_template("people.html", moment=moment, **lists, **made)


def _act(me: str, action: str, subject: str) -> str | None:
    """The token of the link that this makes, if it makes one."""
    accounts = current_accounts()
    match action:
        case "invite":
            return accounts.invite(subject, me)
        case "reset":
            return accounts.reset(subject, me)
        case "withdraw":
            accounts.withdraw(subject, me)
            flash("The link no longer works.")
        case "promote" | "demote":
            accounts.set_admin(subject, action == "promote", me)
        case "remove":
            name = accounts.user(subject).name
            accounts.remove(subject, me)
            flash(f"{name} is removed. Any projects of theirs are now among yours.")
        case _:
            abort(400)
    return None
