"""Killed servers, killed jobs and full disks lose nothing that was acknowledged."""

import hashlib
import io
import itertools
import os
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPException
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import psutil
import pytest

from dashboard.app import create_app
from dashboard.workspace import OWNER, Workspace, backups
from modeling import InputError

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Needs fork and SIGKILL")


def table(value):
    return f"id,S0,S1\nIL6,{value},2\n" + "".join(f"P{n},1,{n}\n" for n in range(100))


class Uploads(threading.Thread):
    """Replaces one table over HTTP, again and again, until the server dies."""

    def __init__(self, link, project, numbers):
        super().__init__()
        self.link, self.project, self.numbers = link, project, numbers
        self.acknowledged, self.refusals, self.begun = [], [], threading.Event()

    def run(self):
        cookies, site = CookieJar(), self.link.split("/?")[0]
        browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(cookies))
        try:
            browser.open(self.link, timeout=60).close()
            [token] = [cookie.value for cookie in cookies if cookie.name == "_csrf_token"]
            address = f"{site}/api/projects/{self.project}/files?name=p.csv"
            for number in self.numbers:
                request = Request(address, table(number).encode(), {"X-CSRFToken": token})
                request.method = "PUT"
                browser.open(request, timeout=60).close()
                self.acknowledged.append(number)
                self.begun.set()
        except HTTPError as error:
            self.refusals.append(error.read())
        except (OSError, HTTPException):
            return
        finally:
            self.begun.set()


def assert_whole(workspace):
    """Every project opens, every file is what was stored, and nothing else is left."""
    named = set()
    for project in workspace.projects(OWNER):
        for file in project.contents.stored():
            named.add(path := file.within(project.folder))
            assert hashlib.sha256(path.read_bytes()).hexdigest()[:32] == file.key
    home = workspace.store.home
    assert workspace.store.run("PRAGMA integrity_check")[0][0] == "ok"
    assert list(home.glob("scratch/*")) == []
    assert {path for own in ids(workspace) for path in home.glob(f"projects/{own}/*/*")} == named


def ids(workspace):
    return {project.id for project in workspace.projects(OWNER)}


def test_twenty_kills_lose_nothing(workspace, project):
    workspace.close()
    home, chance, numbers = workspace.store.home, random.Random(0), itertools.count(1)
    command = [sys.executable, Path(__file__).with_name("doomed_server.py"), home, project.id]
    said = {"scenario": set(), "copy": set(), "deleted": set()}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as parent:

        def listen(until):
            for line in parent.stdout:
                if until in line or line == "dead\n":
                    return line.split()[-1]
                kind, _, name = line.strip().partition(" ")
                said.get(kind, set()).add(name)
            raise EOFError("The servers could not be started")

        for turn in range(20):
            print("job" * (turn == 19), file=parent.stdin, flush=True)
            process = int(listen("process "))
            try:
                (uploads := Uploads(listen("?token="), project.id, numbers)).start()
                uploads.begun.wait()
                time.sleep(chance.uniform(0, 0.25))
            finally:
                os.kill(process, signal.SIGKILL)
            listen("dead")
            uploads.join()
            assert uploads.refusals == []

            with closing(Workspace(home)) as restarted:
                assert_whole(restarted)
                now = restarted.open(project.id, OWNER)
                assert said["scenario"] <= set(now.contents.scenarios)
                assert said["copy"] <= ids(restarted) and not said["deleted"] & ids(restarted)
                kept = now.study().layers["p"].loc["S0", "IL6"]
                assert kept - uploads.acknowledged[-1] in (0, 1)  # one may be saved, unanswered

    assert all(said.values())
    with closing(Workspace(home)) as restarted:
        assert restarted.open(project.id, OWNER).job("modules").state == "interrupted"
        assert done(restarted, project, "modules").state("modules") == "done"
        assert {len(one.study().samples) for one in restarted.projects(OWNER)} == {40}


def done(workspace, project, kind):
    workspace.open(project.id, OWNER).start(kind)
    workspace.jobs.wait()
    return workspace.open(project.id, OWNER)


def test_a_killed_job_is_marked_and_runs_again(workspace, project):
    project.start("fit")
    while (job := workspace.jobs.latest(project.id, "fit")).running and job.share == 0:
        time.sleep(0.005)
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if str(workspace.store.home) in child.cmdline():
                child.kill()
    workspace.jobs.wait()
    assert workspace.jobs.latest(project.id, "fit").state == "failed"
    assert done(workspace, project, "fit").model().query({"G0": 8}).probabilities["tolerant"] > 0.5
    workspace.close()
    with closing(Workspace(workspace.store.home)) as restarted:
        assert_whole(restarted)


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("Mounting a small disk is not permitted")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


def uploader(workspace, project):
    client = create_app(workspace, "secret").server.test_client()
    client.get("/?token=secret", follow_redirects=True)
    headers = {"X-CSRFToken": client.get_cookie("_csrf_token").value}
    address = f"/api/projects/{project.id}/files?name=p.csv"
    return lambda text: client.put(address, data=text, headers=headers)


def test_a_full_disk_says_so_and_loses_nothing(small_disk, study_folder, tmp_path):
    with closing(Workspace(small_disk / "home")) as workspace:
        project, spare = workspace.create("Mice", OWNER), workspace.create("Spare", OWNER)
        project.add_file(shutil.copytree(study_folder, small_disk / "upload"))
        project.choose_outcome("fate", "survived")
        upload, saved = uploader(workspace, project), project.contents

        project.start("modules")
        fill(small_disk)
        assert "disk is full" in upload(table(1)).json["error"]
        with pytest.raises(InputError, match="disk is full"):
            project.keep_scenario("Long", {"cut": "x" * 10**7})
        while workspace.jobs.latest(project.id, "modules").running:
            fill(small_disk)
            time.sleep(0.005)
        assert "disk is full" in workspace.jobs.latest(project.id, "modules").message
        assert workspace.store.contents(project.id) == saved
        assert backups.back_up(small_disk / "home", tmp_path / "backup.zip") == (2, [])
        (small_disk / "filler").unlink()
        assert upload(table(1)).status_code == 200

    Workspace(small_disk / "home").close()
    fill(small_disk)
    with closing(Workspace(small_disk / "home")) as restarted:
        uploader(restarted, project)  # signs in
        restarted.open(spare.id, OWNER).delete()
        fill(small_disk)
        assert_whole(restarted)
        assert list(restarted.open(project.id, OWNER).study().layers) == ["genes", "p"]
        restarted.open(project.id, OWNER).export(io.BytesIO())
    fill(small_disk)
    with closing(Workspace(small_disk / "home")) as restarted:
        assert ids(restarted) == {project.id}


@contextmanager
def no_file_over(size):
    import resource

    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_a_write_that_the_system_refuses_says_so_and_loses_nothing(workspace, project):
    """As the last test, where no disk can be mounted."""
    upload = uploader(workspace, project)
    with no_file_over(5 * 10**6):
        assert "disk is full" in upload(table(1) * 10_000).json["error"]
        with pytest.raises(InputError, match="may be full"):
            project.keep_scenario("Long", {"cut": "x" * 10**7})
    assert workspace.store.contents(project.id) == project.contents
    assert upload(table(1)).status_code == 200
    assert_whole(workspace)
