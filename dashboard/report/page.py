"""The report as HTML."""

import json
from base64 import b64encode
from hashlib import sha256

from jinja2 import Environment, PackageLoader
from plotly.offline import get_plotlyjs

from dashboard.figures.style import CONFIG
from dashboard.report.sections import Findings, sections

DRAW = (
    "for (const plot of document.querySelectorAll('[data-figure]'))"
    " Plotly.newPlot(plot, JSON.parse(plot.dataset.figure));"
)
STYLES = "style-src 'unsafe-inline'; img-src data:"


def render(findings: Findings) -> str:
    environment = Environment(loader=PackageLoader("dashboard.report", "."), autoescape=True)
    environment.filters["kind"] = lambda part: type(part).__name__
    environment.filters["plotted"] = lambda figure, height: json.dumps(
        json.loads(figure.update_layout(height=figure.layout.height or height).to_json())
        | {"config": CONFIG | {"responsive": True}}
    )
    scripts = get_plotlyjs(), DRAW
    # Only these two scripts may run, and nothing may be fetched.
    allowed = " ".join(
        f"'sha256-{b64encode(sha256(s.encode()).digest()).decode()}'" for s in scripts
    )
    return environment.get_template("page.html").render(
        title=findings.title,
        simulated=findings.simulated,
        sections=sections(findings),
        scripts=scripts,
        policy=f"default-src 'none'; script-src {allowed}; {STYLES}",
    )
