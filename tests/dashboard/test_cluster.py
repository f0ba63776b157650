"""A real scheduler and two workers, each a process on loopback."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest
from click.testing import CliRunner
from distributed import Client

from dashboard.cli import main
from dashboard.workspace.job_limits import JobLimits
from dashboard.workspace.jobs import Jobs
from modeling import InputError, cluster, load_model
from tests.dashboard.test_jobs import until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
OUTCOME = ["--outcome", "fate", "--tolerant", "survived"]


def start(stack, folder, part, *options):
    command = [sys.executable, "-m", f"distributed.cli.dask_{part}", *LOOPBACK, *options]
    process = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
    stack.callback(process.kill)
    return process


def start_scheduler(stack, folder):
    file = folder / "scheduler.json"
    process = start(stack, folder, "scheduler", "--port", "0", "--scheduler-file", file)
    until(lambda: file.exists() and file.read_text().endswith("}"))
    return process, json.loads(file.read_text())["address"]


def start_worker(stack, folder, address):
    start(stack, folder, "worker", address, "--nthreads=1", "--no-nanny", "--local-directory=.")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:
        _, address = start_scheduler(stack, folder)
        for _ in range(2):
            start_worker(stack, folder, address)
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client


def tasks_done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def printed(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize(
    ("command", "fewest_tasks"),
    [
        (["evaluate", *OUTCOME, "--repeats=1", "--permutations=2", "--method=crom3top"], 7),
        (["panel", *OUTCOME, "--structure=b0"], 6),
        (["learn-network", "--bootstrap=4"], 4),
    ],
)
def test_a_command_prints_the_same_from_a_cluster(client, study_folder, command, fewest_tasks):
    before, here = tasks_done(client), printed(*command, study_folder)
    assert len(here.splitlines()) > 1
    assert tasks_done(client) == before
    assert printed(*command, study_folder, "--scheduler", client.scheduler.address) == here
    assert tasks_done(client) >= before + fewest_tasks


def test_a_fit_is_the_same_from_a_cluster(client, study_folder, tmp_path):
    before, fit = tasks_done(client), ["fit", study_folder, *OUTCOME, "-o"]
    printed(*fit, tmp_path / "here")
    printed(*fit, tmp_path / "there", "--scheduler", client.scheduler.address)
    here, there = load_model(tmp_path / "here"), load_model(tmp_path / "there")
    assert tasks_done(client) > before + 1
    assert there.held_out.equals(here.held_out)
    assert there.query({"G0": 9}).probabilities == here.query({"G0": 9}).probabilities


def test_the_dashboards_jobs_use_the_cluster(client, workspace, project):
    before = tasks_done(client)
    with closing(Jobs(workspace.store, JobLimits(scheduler=client.scheduler.address))) as jobs:
        jobs.start(project.id, "fit")
        jobs.wait()
    assert jobs.latest(project.id, "fit").state == "done"
    assert tasks_done(client) > before + 1


def test_an_input_error_comes_back_as_itself(client, tmp_path):
    with pytest.raises(InputError, match="absent"), cluster.cluster(client.scheduler.address) as on:
        on.submit(load_model, tmp_path / "absent").result()


def test_a_scheduler_that_does_not_answer(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(InputError, match="No Dask scheduler answers"), cluster.cluster(address):
            pass


def test_a_scheduler_without_workers(monkeypatch, tmp_path):
    monkeypatch.setattr(cluster, "PATIENCE", 2)
    with ExitStack() as stack, pytest.raises(InputError, match="has no workers"):
        stack.enter_context(cluster.cluster(start_scheduler(stack, tmp_path)[1]))


@pytest.mark.parametrize("address", ["misspelled://127.0.0.1:1", "tcp://127.0.0.1:port"])
def test_a_misspelled_address(address):
    with pytest.raises(InputError, match="like tcp://"), cluster.cluster(address):
        pass


def test_without_dask(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match="cluster extra"), cluster.cluster("unused"):
        pass
