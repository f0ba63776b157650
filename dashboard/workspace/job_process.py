"""A job's process, as the server sees it: started at low priority, watched and ended."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, Popen, TimeoutExpired

import psutil

from dashboard.resources import PACKAGE
from dashboard.workspace.job_limits import GB, JobLimits

LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)  # on Windows; elsewhere
LOOK_EVERY = 0.25  # seconds
SMALLER = "Try fewer molecules or samples"
KILLED = (
    "The work was ended from outside, most often because the computer ran out of memory. "
    f"{SMALLER}, or close other programs and try again."
)
CRASHED = "The work stopped unexpectedly. Your data and earlier results are unharmed. Try again."


def supervise(home: Path, job: int, limits: JobLimits, wanted: Callable[[], bool]) -> str:
    """Run a job while it is wanted. Returns what to say if it did not record its own ending."""
    command = [sys.executable, "-m", "dashboard.workspace.worker", str(home), str(job)]
    with Popen(
        [*command, str(os.getpid()), limits.scheduler or ""],
        cwd=PACKAGE.parent,
        stdin=DEVNULL,
        stdout=DEVNULL,
        stderr=DEVNULL,  # warnings and tracebacks quote the data
        # Out of reach of Ctrl+C, since `Jobs.close` records why it stops. Not a session of its
        # own, which Linux would give an equal share of the cores whatever its priority.
        process_group=0,
    ) as process:
        try:
            with suppress(psutil.Error):
                psutil.Process(process.pid).nice(LOW_PRIORITY)
            while process.poll() is None and wanted():
                if _memory(process.pid) > limits.most_bytes:
                    return (
                        f"The work needed more than the {limits.most_bytes / GB:.3g} GB of memory "
                        f"that one job may use. {SMALLER}, or have CROM3TOP started with a larger "
                        "--job-memory."
                    )
                with suppress(TimeoutExpired):
                    process.wait(LOOK_EVERY)
        finally:
            process.kill()  # its pool ends with it
    return KILLED if process.returncode == -9 else CRASHED


def _memory(pid: int) -> int:
    """Bytes, with every process that it started."""
    used = 0
    with suppress(psutil.Error):
        job = psutil.Process(pid)
        for process in (job, *job.children(recursive=True)):
            used += process.memory_info().rss
    return used
