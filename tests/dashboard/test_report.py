import re
from dataclasses import replace

import pytest
from click.testing import CliRunner

from dashboard.cli import main
from dashboard.report import Findings, render
from modeling import Preparation, fit, simulate
from modeling.simulation.planted import plant

HOSTILE = "</script><img src=x onerror=alert(1)>"


def words(page):
    return re.sub(r"<script>.*</script>", "", page, flags=re.DOTALL)


@pytest.fixture(scope="module")
def study():
    return simulate(plant(60, effect=2.0), 40).study


def test_the_methods_say_only_what_was_run(study):
    sexed = replace(study, samples=study.samples.assign(sex=["f", "m"] * 20))
    full = fit(sexed, preparation=Preparation(adjust=("sex",)), seed=7)
    said, bare = (words(render(Findings("A", m))) for m in (full, fit(study, structure="b0")))
    for phrase in ("Ward", "adjusted for sex", "ridge regressions", "seed 7"):
        assert phrase in said
        assert phrase not in bare
    assert "dynamical system" not in said
    assert full.accuracy.sentence in said


def test_a_study_too_small_to_check_says_so():
    page = words(render(Findings("A", fit(simulate(plant(20), 4).study))))
    assert "too few subjects to check" in page
    assert "Treat this ranking as a guess" in page


def test_the_page_draws_offline_and_keeps_text_as_text(study, tmp_path, browser):
    table = study.layers["transcriptome"].add_suffix(HOSTILE)
    hostile = replace(study, name=HOSTILE, layers={HOSTILE: table}, labels={"tolerant": HOSTILE})
    fit(hostile).save(tmp_path / "m")
    result = CliRunner().invoke(
        main, ["report", str(tmp_path / "m"), "-o", str(tmp_path / "r.html")]
    )
    assert result.exit_code == 0, result.output
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "r.html").as_uri())
    assert page.locator("h1").inner_text() == HOSTILE
    assert page.locator("figure .cartesianlayer").count() == 3
    assert page.locator("img").count() == 0
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    page.close()
