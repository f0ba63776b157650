"""Real servers to be killed: `python doomed_server.py HOME PROJECT`, and a line for each.

Each is forked once the imports are done. In place of fitting the demos, it changes PROJECT without
rest, and prints each change once that is acknowledged.
"""

import itertools
import os
import sys
import threading
from contextlib import closing

from dashboard import server
from dashboard.app import create_app
from dashboard.workspace import OWNER, Workspace


def say(*words):
    os.write(1, ("\n" + " ".join(map(str, words)) + "\n").encode())


def write(workspace, project_id):
    for number in itertools.count():
        project, name = workspace.open(project_id, OWNER), f"{os.getpid()}-{number}"
        project.keep_scenario(name, {"dose": "50"})
        say("scenario", name)
        if number % 20 == 3:
            say("copy", workspace.copy(project_id, OWNER).id)
            doomed = workspace.copy(project_id, OWNER)
            doomed.delete()
            say("deleted", doomed.id)


def busy_app(workspace, *arguments):
    app = create_app(workspace, *arguments)
    say("process", os.getpid())
    if wish == "job\n":
        workspace.open(project_id, OWNER).start("modules")
    threading.Thread(target=write, args=[workspace, project_id], daemon=True).start()
    return app


if __name__ == "__main__":
    home, project_id = sys.argv[1:]
    with closing(Workspace(home)) as warm:
        warm.open(project_id, OWNER).study()
        create_app(warm, "").server.test_client().get("/")
    server.install_demos, server.create_app = lambda workspace: None, busy_app
    for wish in sys.stdin:  # noqa: B007
        if os.fork() == 0:
            server.serve(port=0, home=home, open_browser=False)
        os.wait()
        say("dead")
