"""The process that does one job: `python -m dashboard.workspace.worker HOME JOB`."""

import sys
from pathlib import Path

from dashboard.workspace import evaluation, panels, sources, suggestions
from dashboard.workspace.contents import Contents, Result
from dashboard.workspace.fit_request import fit_request
from dashboard.workspace.jobs import Job, end_job
from dashboard.workspace.store import Store
from modeling import InputError, discover_modules, fit
from modeling.progress import Progress


def _fit(folder: Path, contents: Contents, scratch: Path, progress: Progress) -> Path:
    study, options = fit_request(folder, contents)
    model = fit(study, progress=progress, **options)
    model.save(path := scratch / "model.crom3top")
    return path


def _modules(folder: Path, contents: Contents, scratch: Path, progress: Progress) -> Path:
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


def run(store: Store, job: Job) -> None:
    def progress(stage: str, share: float) -> None:
        sql = "UPDATE jobs SET stage = ?, share = ? WHERE id = ? AND state = 'running' RETURNING id"
        if not store.run(sql, stage, float(share), job.id):
            sys.exit()  # cancelled, or given up by a server that has since restarted

    progress("Reading the data", 0)
    contents = store.contents(job.project)
    with store.scratch() as scratch:
        path = WORK[job.kind](store.folder(job.project), contents, scratch, progress)
        progress("Saving", 1)
        stored = store.keep(job.project, path)
    result = Result(**dict(stored), made_from=contents.inputs(job.kind))
    store.update(job.project, lambda now: now.but(results=now.results | {job.kind: result}))


def main(home: str, job_id: str) -> None:
    store = Store(Path(home))
    for row in store.run("SELECT * FROM jobs WHERE id = ?", job_id):
        job = Job(**row)
        try:
            run(store, job)
        except InputError as error:
            end_job(store, job.id, "failed", str(error))
        else:
            end_job(store, job.id, "done")


if __name__ == "__main__":
    main(*sys.argv[1:])
