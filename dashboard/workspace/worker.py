"""The process that does one job. `job_process` starts it."""

import errno
import os
import re
import sys
import time
import traceback
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from pathlib import Path
from threading import Thread

import psutil

from dashboard.workspace import evaluation, panels, sources, suggestions
from dashboard.workspace.contents import Contents, Result
from dashboard.workspace.fit_request import fit_request
from dashboard.workspace.job_process import KILLED, SMALLER
from dashboard.workspace.job_queue import LONG
from dashboard.workspace.jobs import Job, end_job, is_wanted
from dashboard.workspace.store import Store
from modeling import InputError, discover_modules, fit
from modeling.progress import Progress
from modeling.workers import executor_for


def _fit(
    folder: Path, contents: Contents, scratch: Path, progress: Progress, executor: Executor | None
) -> Path:
    study, options = fit_request(folder, contents)
    model = fit(study, progress=progress, executor=executor, **options)
    model.save(path := scratch / "model.crom3top")
    return path


def _modules(
    folder: Path, contents: Contents, scratch: Path, progress: Progress, executor: Executor | None
) -> Path:
    study, settings = sources.study_of(folder, contents), contents.settings
    modules = discover_modules(
        study, count=settings.modules, preparation=settings.preparation, progress=progress
    )
    modules.save(path := scratch / "modules.npz")
    return path


WORK = {
    "fit": _fit,
    "modules": _modules,
    "learn": suggestions.learn,
    "evaluate": evaluation.run,
    "panel": panels.run,
}


def run(store: Store, job: Job, scheduler: str | None = None) -> None:
    def progress(stage: str, share: float) -> None:
        sql = "UPDATE jobs SET stage = ?, share = ? WHERE id = ? AND state = 'running' RETURNING id"
        if not store.run(sql, stage, float(share), job.id):
            sys.exit()  # cancelled, or given up by a server that has since restarted

    progress("Reading the data", 0)
    contents = store.contents(job.project)
    workers = executor_for(None if job.kind == "modules" else scheduler, job.kind in LONG)
    with store.scratch() as scratch, workers as executor:
        path = WORK[job.kind](store.folder(job.project), contents, scratch, progress, executor)
        progress("Saving", 1)
        stored = store.keep(job.project, path)
    save(store, job, Result(**dict(stored), made_from=contents.inputs(job.kind)))


def save(store: Store, job: Job, result: Result) -> None:
    """Asked while the database is locked, so the job cannot be given up in between."""

    def if_wanted(now: Contents) -> Contents:
        wanted = is_wanted(store, job.id)
        return now.but(results=now.results | {job.kind: result}) if wanted else now

    store.update(job.project, if_wanted)
    store.discard(job.project, [result])


def explain(error: Exception) -> str:
    """Of a fault, only its kind and place: its own words may quote the data."""
    match error:
        case InputError():
            return str(error)
        case MemoryError():
            return f"The computer ran out of memory. {SMALLER}, or close other programs."
        case BrokenExecutor():
            return KILLED
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return "The disk is full, so the result could not be saved. Make room, and try again."
    trace = "".join(traceback.format_exception(error.__cause__ or error))
    places = re.findall(r'File ".*[/\\]((?:modeling|dashboard)[/\\].+)", (line \d+)', trace)
    where = "".join(f" in {file}, {line}" for file, line in places[-1:])
    return (
        f"The work stopped on a fault in CROM3TOP ({type(error).__name__}{where}). Your data and "
        "earlier results are unharmed. Please report it with this message."
    )


def end_with(server: int) -> None:
    with suppress(psutil.Error):
        process = psutil.Process(server)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.25)
    os._exit(1)


def main(home: str, job_id: str, server: str, scheduler: str) -> None:
    Thread(target=end_with, args=[int(server)], daemon=True).start()
    store = Store(Path(home))
    for row in store.run("SELECT * FROM jobs WHERE id = ?", job_id):
        job = Job(**row)
        try:
            run(store, job, scheduler)
        except Exception as error:
            end_job(store, job.id, "failed", explain(error))
        else:
            end_job(store, job.id, "done")


if __name__ == "__main__":
    main(*sys.argv[1:])
