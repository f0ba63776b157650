import os
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest
from click.testing import CliRunner

from dashboard.app import create_app
from dashboard.cli import main


@pytest.fixture
def client(workspace):
    client = create_app(workspace, "secret").server.test_client()
    client.get("/")
    return client


def put(client, address, text):
    headers = {"X-CSRFToken": client.get_cookie("_csrf_token").value}
    return client.put(address, data=text, headers=headers)


def test_the_token_signs_in_and_leaves_the_address(client, project):
    address = f"/api/projects/{project.id}/edges/aside"
    client.get("/?token=wrong")
    assert client.get(address).status_code == 403
    assert client.get("/p/x/ask?token=secret&G0=8").location == "/p/x/ask?G0=8"
    assert "G0,ABSENT,1" in client.get(address).text


def test_an_upload_needs_the_owner_and_the_csrf_header(client, workspace, project):
    address, table = f"/api/projects/{project.id}/files?name=../p.csv", "id,S0,S1\nIL6,1,2\n"
    assert put(client, address, table).status_code == 403
    assert put(client, "/api/projects?name=a.zip", "").status_code == 403
    client.get("/?token=secret")
    assert client.put(address, data=table).status_code == 403
    assert put(client, address, table).status_code == 200
    assert workspace.store.contents(project.id).files[-1].name == "_p.csv"


def test_only_its_own_host_name_is_answered(client):
    response = client.get("/healthz")
    assert response.status_code == 200
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]
    assert client.get("/healthz", headers={"Host": "elsewhere.test"}).status_code == 400


def test_coming_from_loopback_or_a_proxy_signs_nobody_in(client, project):
    claims = {"X-Forwarded-For": "127.0.0.1", "X-Forwarded-User": "owner", "Remote-User": "owner"}
    for headers in ({"Host": "127.0.0.1:8050"}, claims):
        response = client.get(f"/api/projects/{project.id}/export", headers=headers)
        assert (response.status_code, response.headers["X-Signed-In"]) == (403, "no")


def test_only_files_may_be_large(client):
    headers = {"X-CSRFToken": client.get_cookie("_csrf_token").value}
    form = client.post("/sign-in", data={"name": "a" * 10_001}, headers=headers)
    call = client.post("/_dash-update-component", json="a" * 50 * 10**6, headers=headers)
    assert (form.status_code, call.status_code) == (413, 413)


def test_a_public_url_names_the_host_even_on_every_address(workspace):
    client = create_app(workspace, "secret", None, "https://lab.example/x").server.test_client()
    for host, status in [("lab.example", 200), ("127.0.0.1:8050", 200), ("other.test", 400)]:
        assert client.get("/healthz", headers={"Host": host}).status_code == status
    assert client.get("/?token=secret").location == "/x/account"


@pytest.mark.parametrize("url", ["lab.example", "https://lab.example/?a", "https://a.test/../b"])
def test_a_public_url_must_be_plain(url, tmp_path):
    result = CliRunner().invoke(main, ["serve", "--home", str(tmp_path), "--public-url", url])
    assert "Write it like https://lab.example/crom3top" in result.output


@pytest.mark.parametrize(
    ("options", "status"), [([], 429), (["--public-url", "http://localhost"], 400)]
)
def test_a_forwarded_address_counts_only_with_a_public_url(serving, tmp_path, options, status):
    def guess(address):
        headers = {"Cookie": "_csrf_token=a", "X-Forwarded-For": address}
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("POST", "/sign-in", "csrf=a&name=b&password=c", headers)
            return connection.getresponse().status

    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    with serving(tmp_path, "--port", str(port), *options):
        assert [guess(f"192.0.2.{n}") for n in range(6)] == [400] * 5 + [status]


FAULTY = """
import sys, warnings
from dash import Input, Output
from dashboard.app import create_app
from dashboard.logs import keep_data_out_of_logs
from dashboard.workspace import Workspace

def faulty(value):
    warnings.warn(value)
    try:
        return float(value)
    except ValueError as error:
        raise OSError(28, value, value) from error

keep_data_out_of_logs()
home, secret = sys.argv[1:]
app = create_app(Workspace(home), secret)
app.server.get("/faulty/<value>")(faulty)
app.callback(Output("a", "b"), Input("c", "d"))(faulty)
client = app.server.test_client()
client.set_cookie("_csrf_token", "a")
client.get(f"/faulty/{secret}?G0={secret}")
for output in ("a.b", secret):
    inputs = [{"id": "c", "property": "d", "value": secret}]
    call = {"output": output, "outputs": {"id": "a", "property": "b"}, "inputs": inputs}
    client.post("/_dash-update-component", json=call, headers={"X-CSRFToken": "a"})
faulty(secret)
"""


def test_the_log_says_where_a_fault_is_and_quotes_nothing(tmp_path):
    command = [sys.executable, "-c", FAULTY, tmp_path, "Patient7"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert "Patient7" not in run.stdout + run.stderr
    assert run.stderr.count(f"OSError ({os.strerror(28)})") == 3  # route, callback and uncaught
    assert "in faulty" in run.stderr
    assert "UserWarning" in run.stderr
