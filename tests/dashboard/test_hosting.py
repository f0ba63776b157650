"""The lab's instance of docs/hosting.md, behind a real nginx."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

DOCS = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text(encoding="utf-8")
PASSWORD = "a long password"


def documented(language, changes):
    text = re.search(f"```{language}\n(.*?)```", DOCS, re.DOTALL)[1]
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("hosting")


@pytest.fixture(scope="module")
def server(serving, folder):
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Install nginx.")
    certify = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout lab.key -out lab.crt"
    subprocess.run(["openssl", *certify.split()], cwd=folder, check=True, capture_output=True)
    outer, inner = free_port(), free_port()
    changes = {"443": f"127.0.0.1:{outer}", ":8050;": f":{inner};", "lab.example": "localhost"}
    site = documented("nginx", changes | dict.fromkeys(["/etc/ssl", "/var/log/nginx"], str(folder)))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}} "
        f"http {{ access_log off; {temporary}\n{site} }}"
    )
    options = ["--port", str(inner), "--public-url", f"https://localhost:{outer}/crom3top/"]
    with (
        (folder / "server.log").open("w") as log,
        subprocess.Popen([nginx, "-c", folder / "nginx.conf", "-e", folder / "start.log"]) as proxy,
    ):
        try:
            with serving(folder / "home", *options, log=log) as server:
                yield server
        finally:
            proxy.terminate()


def choose_password(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    page.get_by_role("button", name="Save").click()


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()


def test_a_lab_works_under_a_path_prefix(page, upload, browser, server, study_folder, folder):
    """`page` fails on any request outside the prefix, and on any that is not answered."""
    choose_password(page, "Administrator")
    page.get_by_role("button", name="Make a link").click()
    invitation = page.get_by_label("Link").input_value()
    assert invitation.startswith(f"{server.url}/join?key=")
    cookies = page.context.cookies()
    assert {(cookie["secure"], cookie["path"]) for cookie in cookies} == {(True, "/crom3top")}

    page.context.clear_cookies()
    page.goto(invitation)
    choose_password(page, "Colleague")
    page.get_by_role("button", name="New project").click()
    page.get_by_role("textbox", name="Name").fill("Mice")
    page.get_by_role("button", name="Create").click()
    expect(page.get_by_text("Drop your files here")).to_be_visible()
    large = folder / "large.csv"  # nginx takes only 1 MB unless told otherwise
    large.write_text("id,S0,S1\n" + "".join(f"P{n},1.{0:0600},2\n" for n in range(2000)))
    upload(*study_folder.iterdir(), large)
    expect(page.get_by_text(re.compile("2,?000 molecules")).first).to_be_visible()
    private = page.url
    page.get_by_role("button", name="Share").click()
    page.get_by_role("button", name="Make a link").click()
    shared = page.get_by_label("Read-only link").input_value()
    page.keyboard.press("Escape")

    page.get_by_role("link", name="Projects").click()
    page.get_by_role("button", name="Actions for Mice").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Export").click()
    assert download.value.path().read_bytes().startswith(b"PK")

    page.goto(f"{server.url}/p/simulated/data")
    expect(page.locator(".project-name")).to_be_visible()
    for address in page.locator("#steps > a").evaluate_all("all => all.map(a => a.pathname)"):
        page.locator(f"#steps > a[href='{address}']").click()
        expect(page.locator(f"#steps > a.active[href='{address}']")).to_be_visible()
        expect(page.locator("#page:not([data-dash-is-loading]) h1")).to_be_visible()
        links = page.locator("a[href^='/']").evaluate_all("all => all.map(a => a.pathname)")
        assert all(re.match("/crom3top/(?!crom3top)", link) for link in links)

    with closing(browser.new_context(ignore_https_errors=True)) as context:
        stranger = context.new_page()
        stranger.goto(server.link)  # retired by her password
        stranger.goto(f"{private}?colour=fate")
        expect(stranger.get_by_text("This project is private")).to_be_visible()
        stranger.locator("#page").get_by_role("link", name="Sign in").click()
        sign_in(stranger, "colleague")
        expect(stranger.locator(".project-name")).to_have_text("Mice")
        assert stranger.url == f"{private}?colour=fate"

        # The sign-in ends while the tab is open.
        context.clear_cookies(name=re.compile("crom3top"))
        stranger.get_by_role("link", name="Network").click()
        sign_in(stranger, "Colleague")
        expect(stranger.get_by_role("heading", name="Network", exact=True)).to_be_visible()
        stranger.goto(server.url)
        stranger.get_by_role("button", name="Actions for Mice").click()
        context.clear_cookies()
        stranger.get_by_role("menuitem", name="Export").click()
        sign_in(stranger, "Colleague")
        expect(stranger.get_by_role("link", name="Mice")).to_be_visible()

        context.clear_cookies()
        stranger.goto(shared)
        expect(stranger.locator(".project-name")).to_have_text("Mice")

    logs = "".join(path.read_text() for path in folder.glob("*.log"))
    assert " PUT 200 " in logs
    tokens = [re.search(r"[\w-]{20,}", link)[0] for link in (server.link, invitation, shared)]
    for secret in (*tokens, "large.csv", "fate"):
        assert secret not in logs


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed.")
def test_the_unit_is_valid(tmp_path):
    unit = tmp_path / "crom3top.service"
    unit.write_text(documented("ini", {"/opt/crom3top/bin/crom3top": sys.executable}))
    checked = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert checked.returncode == 0
    assert unit.name not in checked.stderr  # an unknown setting is only a warning
