"""From gesture to repaint in Chromium: on the influenza demo, and at 20,000 molecules."""

import shutil
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from dashboard.workspace import OWNER, Workspace
from dashboard.workspace.demos import install_demos
from modeling.simulation.planted import plant, simulate
from modeling.study import write_study

# Milliseconds from a click until the last request has ended and the page is painted.
OPEN = """async link => {
  const start = performance.now(), frame = () => new Promise(requestAnimationFrame);
  let busy = start;
  link.click();
  while (performance.now() - busy < 400) {
    const before = performance.now();
    await frame();
    if (window.pending || performance.now() - before > 50) busy = performance.now();
  }
  return busy - start;
}"""
COUNT_REQUESTS = """window.pending = 0; const send = window.fetch;
window.fetch = (...request) => (pending++, send(...request).finally(() => pending--));"""
NUDGE = """async (thumb, key) => {
  const page = document.querySelector(".ask"), frame = () => new Promise(requestAnimationFrame);
  const start = performance.now();
  thumb.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  while (page.dataset.state !== "answered") await frame();
  await frame();
  return performance.now() - start;
}"""


def prepare(home: Path) -> dict[str, tuple[str, float]]:
    """Each project's id, and the budget of its slider."""
    with closing(Workspace(home)) as workspace:
        install_demos(workspace)
        demo = next(p for p in workspace.projects(OWNER) if not p.simulated)
        large = workspace.create("Large", OWNER)
        with workspace.store.scratch() as scratch:
            study = simulate(plant(20_000, modules=40, edges=40_000, seed=5), 200, 5).study
            write_study(study, scratch / "study")
            large.add_file(scratch / "study")
        large.start("fit")
        workspace.jobs.wait()
    return {"influenza": (demo.id, 0.1), "20000 x 200": (large.id, 0.25)}


def report(job: str, seconds: float, budget: float) -> None:
    print(f"{job},{seconds:.3f},{budget},{seconds / budget:.2f}", flush=True)


def measure(page: Page, name: str, address: str, budget: float) -> None:
    page.goto(f"{address}/none")
    page.wait_for_selector(".sidebar-project")
    for visit in ("first", "again"):
        for title in page.locator(".step-title").all_inner_texts()[1:]:
            link = page.locator(".step", has_text=title)
            report(f"{name}: {title} ({visit})", link.evaluate(OPEN) / 1000, 1)
    page.goto(f"{address}/ask")
    page.locator("#ask-start").click()
    thumb, times = page.get_by_role("slider").first, []
    for _ in range(15):
        page.wait_for_selector(".ask[data-state=settled]")
        time.sleep(0.5)
        times.append(thumb.evaluate(NUDGE, "ArrowRight") / 1000)
    report(f"{name}: a slider on Ask", median(times), budget)


def main() -> None:
    print("job,measured,budget,ratio")
    with TemporaryDirectory() as home, sync_playwright() as playwright:
        projects = prepare(Path(home))
        command = [sys.executable, "-c", "from dashboard.cli import main; main()", "serve"]
        command += ["--port", "0", "--home", home, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                link = next(line.strip() for line in server.stdout or () if "?token=" in line)
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1280, "height": 720})
                page.add_init_script(COUNT_REQUESTS)
                page.goto(link)
                for name, (project, budget) in projects.items():
                    measure(page, name, f"{link.split('/?')[0]}/p/{project}", budget)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
