import pytest

from dashboard.app import create_app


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
