from pathlib import Path

from dashboard.workspace.contents import Contents
from modeling.progress import Progress


def run(folder: Path, contents: Contents, scratch: Path, progress: Progress) -> Path:
    raise NotImplementedError
