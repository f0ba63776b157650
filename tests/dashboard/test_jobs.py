import subprocess
import sys
import time
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing

import psutil
import pytest

from dashboard.workspace import worker
from dashboard.workspace.job_limits import JobLimits
from dashboard.workspace.job_process import LOW_PRIORITY, _memory
from dashboard.workspace.job_queue import JobQueue, Ticket
from dashboard.workspace.jobs import Job, Jobs
from modeling import read_study

SERVER = """
import sys, pathlib
from dashboard.workspace.jobs import Jobs
from dashboard.workspace.store import Store
jobs = Jobs(Store(pathlib.Path(sys.argv[1])))
jobs.start(sys.argv[2], "evaluate")
jobs.wait()
"""


def until(found):
    for _ in range(6000):
        if result := found():
            return result
        time.sleep(0.02)
    pytest.fail("It never happened.")


def queue_of(at_once, *tickets):
    queue = JobQueue(at_once)
    queue.waiting = [Ticket(number, *ticket) for number, ticket in enumerate(tickets)]
    return queue


def started(queue):
    return [ticket.job for ticket in iter(queue.take, None)]


def test_people_take_turns():
    queue, order = queue_of(1, *[("a", "fit")] * 4, ("b", "fit"), ("b", "fit"), ("c", "fit")), []
    expected = [ticket.job for ticket in queue.in_order()]
    while queue.waiting:
        order += started(queue)
        assert len(queue.started) == 1
        queue.started.clear()
    assert order == expected == [0, 4, 6, 1, 5, 2, 3]


def test_long_jobs_leave_a_place_for_a_fit():
    queue = queue_of(2, (None, "evaluate"), ("a", "panel"), ("a", "fit"), ("b", "modules"))
    assert started(queue) == [0, 3]
    queue.started.pop()
    assert started(queue) == [2]


def test_demos_go_in_turn_and_hold_nobody_up():
    queue = queue_of(3, (None, "fit", True), (None, "fit", True), ("a", "fit"))
    assert started(queue) == [0, 2]
    queue.started.pop(0)
    assert started(queue) == [1]


def test_a_waiting_job_says_how_many_are_ahead(workspace, project):
    with closing(Jobs(workspace.store, JobLimits(at_once=1))) as jobs:
        for kind, user in [("evaluate", "a"), ("fit", "a"), ("modules", "b")]:
            jobs.start(project.id, kind, user)
        assert jobs.latest(project.id, "modules").stage == "Waiting to start: 1 job is ahead"
        assert jobs.latest(project.id, "fit").stage == "Waiting to start: 2 jobs are ahead"
        jobs.cancel(project.id, "modules")
        assert jobs.latest(project.id, "fit").stage == "Waiting to start: 1 job is ahead"
    assert jobs.latest(project.id, "fit").state == "interrupted"


def test_a_job_over_the_memory_limit_is_stopped(workspace, project):
    with closing(Jobs(workspace.store, JobLimits(memory=0.03))) as jobs:
        jobs.start(project.id, "fit")
        jobs.wait()
    job = jobs.latest(project.id, "fit")
    assert job.state == "failed"
    assert "more than the 0.03 GB" in job.message
    assert not workspace.store.contents(project.id).results


def test_a_jobs_pool_is_counted_yields_to_pages_and_ends_with_a_killed_server(workspace, project):
    command = [sys.executable, "-c", SERVER, str(workspace.store.home), project.id]
    with subprocess.Popen(command) as server:
        try:
            tree = psutil.Process(server.pid).children
            until(lambda: len(tree(recursive=True)) > 2)
            [job], processes = tree(), tree(recursive=True)
            assert all(process.nice() >= LOW_PRIORITY for process in processes)
            until(lambda: _memory(job.pid) > job.memory_info().rss + 50e6)
        finally:
            server.kill()

    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(lambda: all(map(ended, processes)))
    assert Jobs(workspace.store).latest(project.id, "evaluate").state == "interrupted"
    assert not workspace.store.contents(project.id).results


def test_a_job_given_up_at_the_last_moment_saves_nothing(workspace, project, monkeypatch):
    store, keep = workspace.store, workspace.store.keep
    [row] = store.run("INSERT INTO jobs (project, kind) VALUES (?, 'fit') RETURNING *", project.id)

    def keep_while_restarting(*arguments):
        Jobs(store)
        return keep(*arguments)

    monkeypatch.setattr(store, "keep", keep_while_restarting)
    worker.run(store, Job(**row))
    assert not store.contents(project.id).results
    assert not list(store.folder(project.id).rglob("*.crom3top"))


def test_a_fault_is_named_without_its_words_and_not_blamed_on_memory(workspace, project, capfd):
    workspace.jobs.start(project.id, "private words")
    workspace.jobs.wait()
    message = workspace.jobs.latest(project.id, "private words").message
    assert "KeyError in dashboard" in message
    assert "memory" not in message
    assert "private" not in message + "".join(capfd.readouterr())


def test_other_failures_are_explained(tmp_path):
    assert "memory" in worker.explain(MemoryError())
    assert "memory" in worker.explain(BrokenProcessPool())
    assert "disk is full" in worker.explain(OSError(28, "No space left on device"))
    with pytest.raises(Exception, match="absent") as caught:
        read_study(tmp_path / "absent")
    assert worker.explain(caught.value) == str(caught.value)
