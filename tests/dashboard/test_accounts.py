import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest
from click.testing import CliRunner
from werkzeug.security import generate_password_hash

from dashboard.app import create_app
from dashboard.cli import main
from dashboard.workspace import OWNER
from dashboard.workspace.accounts import Accounts
from dashboard.workspace.accounts_throttle import Throttle, TooManyAttemptsError
from dashboard.workspace.store import Store
from modeling import InputError

PASSWORD, OTHER = "a long password", "another long one"


@pytest.fixture
def accounts(workspace, monkeypatch):
    cheap = partial(generate_password_hash, method="pbkdf2:sha256:1")
    monkeypatch.setattr("dashboard.workspace.accounts.generate_password_hash", cheap)
    return Accounts(workspace.store)


@pytest.fixture
def colleague(accounts):
    """An ordinary user, in a lab whose owner is called Head."""
    accounts.set_password(OWNER, "Head", PASSWORD)
    return accounts.accept(accounts.invite(), "Colleague", PASSWORD)


@pytest.fixture
def app(workspace):
    return create_app(workspace, "secret").server


def post(client, address, **fields):
    client.get("/")
    return client.post(address, data={"csrf": client.get_cookie("_csrf_token").value, **fields})


def signed_in_as(app, name):
    client = app.test_client()
    assert post(client, "/sign-in", name=name, password=PASSWORD).status_code == 303
    return client


def is_in(client):
    return client.get("/account").status_code == 200


def link_in(response):
    return re.search(r"/join\?key=[\w-]+", response.text)[0]


def test_a_password_retires_the_printed_link_and_keeps_her_projects(app, accounts, project):
    owner, earlier, later = app.test_client(), app.test_client(), app.test_client()
    for client in (owner, earlier):
        client.get("/?token=secret")
    assert post(owner, "/people", action="invite").location == "/account"
    post(owner, "/account", name="Head", password=PASSWORD, again=PASSWORD)
    later.get("/?token=secret")
    assert [is_in(client) for client in (owner, earlier, later)] == [True, False, False]
    assert signed_in_as(app, " HEAD ").get(f"/api/projects/{project.id}/edges/used").text


def test_no_token_is_printed_once_there_is_a_password(serving, tmp_path):
    Accounts(Store(tmp_path)).set_password(OWNER, "Head", PASSWORD)
    with serving(tmp_path) as server:
        assert re.fullmatch(r"http://127.0.0.1:\d+/sign-in", server.link)


def test_an_invitation_works_once_and_survives_mistakes(app, colleague):
    link = link_in(post(signed_in_as(app, "Head"), "/people", action="invite"))
    guest = app.test_client()
    for name, password, again, reason in [
        ("ＣＯＬＬＥＡＧＵＥ", PASSWORD, PASSWORD, "already called"),
        ("Head\u200b", PASSWORD, PASSWORD, "visible characters"),
        ("Guest", "short", "short", "at least 10"),
        ("Guest", PASSWORD, OTHER, "differ"),
    ]:
        assert reason in post(guest, link, name=name, password=password, again=again).text
    post(guest, link, name="<b>Guest", password=PASSWORD, again=PASSWORD)
    assert "&lt;b&gt;Guest" in guest.get("/account").text
    assert app.test_client().get(link).status_code == 403


def test_one_of_many_at_once_gets_an_invitation(accounts):
    def accept(name):
        with suppress(InputError):
            accounts.accept(token, name, PASSWORD)

    token = accounts.invite()
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(accept, "abcdef"))
    assert len(accounts.users()) == 2


def test_links_and_sign_ins_expire_and_are_stored_only_as_hashes(accounts, colleague):
    tokens, key = [accounts.invite(), accounts.reset(colleague.id)], accounts.sign_in(colleague.id)
    with accounts.store.transaction() as db:
        dump = "".join(db.iterdump())
    assert not any(secret in dump for secret in (*tokens, key, PASSWORD))
    accounts.store.run("UPDATE invitations SET expires = expires - 7 * 86400")
    accounts.store.run("UPDATE sign_ins SET expires = expires - 30 * 86400")
    assert accounts.signed_in(key) is None
    for token in tokens:
        with pytest.raises(InputError, match="expired"):
            accounts.accept(token, "Late", PASSWORD)


def test_a_reset_replaces_the_password_and_ends_sign_ins(app, accounts, colleague):
    head, old, new = signed_in_as(app, "Head"), signed_in_as(app, "Colleague"), app.test_client()
    first, link = (
        link_in(post(head, "/people", action="reset", subject=colleague.id)) for _ in "12"
    )
    assert new.get(first).status_code == 403
    post(new, link, name="Renamed", password=OTHER, again=OTHER)
    assert (is_in(old), is_in(new)) == (False, True)
    assert accounts.verify("Colleague", PASSWORD) is None
    assert accounts.verify("Colleague", OTHER) == colleague


def test_changing_a_password_needs_the_old_one(app, colleague):
    here, there = signed_in_as(app, "Colleague"), signed_in_as(app, "Colleague")
    assert post(here, "/account", current="wrong", password=OTHER, again=OTHER).status_code == 400
    assert is_in(there)
    post(here, "/account", current=PASSWORD, password=OTHER, again=OTHER)
    assert (is_in(here), is_in(there)) == (True, False)


def test_a_copied_cookie_is_no_use_after_signing_in_again_or_out(app, colleague):
    client, name = signed_in_as(app, "Colleague"), app.config["SESSION_COOKIE_NAME"]
    for address in ("/sign-in", "/sign-out"):
        copy = app.test_client()
        copy.set_cookie(name, client.get_cookie(name).value)
        assert is_in(copy)
        post(client, address, name="Head", password=PASSWORD)
        assert not is_in(copy)


def test_removal_ends_every_way_in_and_loses_nothing(app, workspace, accounts, colleague):
    project, client = workspace.create("Theirs", colleague.id), signed_in_as(app, "Colleague")
    workspace.store.run("INSERT INTO links VALUES ('kept', ?, 0)", project.id)
    accounts.set_admin(colleague.id, True)
    accounts.invite(by=colleague.id)
    post(signed_in_as(app, "Head"), "/people", action="remove", subject=colleague.id)
    assert not is_in(client)
    assert accounts.verify("Colleague", PASSWORD) is None
    assert (accounts.invitations(), workspace.linked("kept")) == ([], None)
    assert workspace.open(project.id, OWNER).name == "Theirs"


def test_only_administrators_manage_people_and_never_the_first(app, accounts, colleague):
    rules = {rule.rule for rule in app.url_map.iter_rules() if rule.endpoint[:9] == "accounts."}
    assert rules == {"/sign-in", "/sign-out", "/join", "/account", "/people"}
    third = accounts.accept(accounts.invite(), "Third", PASSWORD)
    stranger, user, before = app.test_client(), signed_in_as(app, "Colleague"), accounts.users()
    for client, status in [(stranger, 303), (user, 403)]:
        assert client.get(f"/people?remove={third.id}").status_code == status
        for action in ("invite", "reset", "withdraw", "promote", "demote", "remove"):
            assert post(client, "/people", action=action, subject=third.id).status_code == status
    assert post(stranger, "/account", name="X", password=OTHER, again=OTHER).status_code == 303
    assert post(stranger, "/join", name="X", password=OTHER, again=OTHER).status_code == 403
    assert (accounts.users(), accounts.invitations()) == (before, [])

    accounts.set_admin(colleague.id, True)
    for action in ("reset", "demote", "remove"):
        assert post(user, "/people", action=action, subject=OWNER).status_code == 403
    link = link_in(post(user, "/people", action="reset", subject=third.id))
    accounts.set_admin(colleague.id, False)
    assert stranger.get(link).status_code == 403


def test_forms_must_come_from_our_own_pages(app, colleague):
    client, fields = app.test_client(), {"name": "Head", "password": PASSWORD}
    assert client.post("/sign-in", data=fields | {"csrf": ""}).status_code == 403
    token = re.search(r'name="csrf" value="(.+?)"', client.get("/sign-in").text)[1]
    for csrf, site, status in [
        ("wrong", "same-origin", 403),
        (token, "same-site", 403),
        (token, "same-origin", 303),
    ]:
        sent = {"data": fields | {"csrf": csrf}, "headers": {"Sec-Fetch-Site": site}}
        assert client.post("/sign-in", **sent).status_code == status


def test_signing_in_leads_only_to_our_own_pages(app, colleague):
    client = signed_in_as(app, "Head")
    for given in ("//elsewhere.test", "/\\elsewhere.test", "javascript:1", "/\t/a.test", "//["):
        assert client.get("/sign-in", query_string={"next": given}).location == "/"
    assert client.get("/sign-in?next=/p/x/ask?G0=8").location == "/p/x/ask?G0=8"


def test_a_known_and_an_unknown_name_get_the_same_replies(app, colleague):
    client = app.test_client()

    def replies(name):
        sent = [post(client, "/sign-in", name=name, password="wrong") for _ in range(6)]
        return [(reply.status_code, reply.text.replace(name, "")) for reply in sent]

    assert (known := replies("Colleague")) == replies("Nobody")
    assert [status for status, _ in known] == [400] * 5 + [429]


def test_a_stranger_cannot_lock_out_her_own_browser(app, colleague):
    hers, stranger = signed_in_as(app, "Head"), app.test_client()
    post(hers, "/sign-out")
    for _ in range(5):
        post(stranger, "/sign-in", name="Head", password="wrong")
    assert post(stranger, "/sign-in", name="Head", password=PASSWORD).status_code == 429
    assert post(hers, "/sign-in", name="Head", password=PASSWORD).status_code == 303


@pytest.mark.parametrize(
    "guesses",
    [[("Head", f"address {n}") for n in range(15)], [(f"name {n}", "here") for n in range(20)]],
)
def test_guessing_is_slowed_by_name_and_by_address_for_a_while(accounts, colleague, guesses):
    now = 0
    throttle = Throttle(accounts, lambda: now)
    for name, address in guesses:
        assert throttle.verify("Head", PASSWORD, "here")
        assert throttle.verify(name, "wrong", address) is None
    with pytest.raises(TooManyAttemptsError):
        throttle.verify("Head", PASSWORD, "here")
    assert throttle.verify("Colleague", PASSWORD, "elsewhere")
    now = 301
    assert throttle.verify("Head", PASSWORD, "here")


def test_the_command_line_lets_her_back_in(app, accounts, colleague, tmp_path):
    def run(home):
        return CliRunner().invoke(main, ["password", "--home", home], f"\n{OTHER}\n{OTHER}\n")

    old = signed_in_as(app, "Head")
    assert "keeps nothing in" in run(str(tmp_path / "mistyped")).output
    assert "Sign in as Head" in run(str(accounts.store.home)).output
    assert accounts.verify("Head", OTHER).id == OWNER
    assert not is_in(old)
