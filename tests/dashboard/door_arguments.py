"""What to send where a page's own values will not do. A new route or callback may need a line."""

import io
import json

from tests.dashboard.doors import visit

STUDY, SAMPLE = "Cohort", "S0"
A, B, C = "rna:STAT1", "rna:IL6", "rna:TNF"
QUESTION = {f"e.{A}": "high", "e.time": "1"}
PLAN = {"hold": json.dumps({A: "low"})}
TABLE = "gene,S0,S1,S2\nSTAT1,9,8,7\nIL6,8,9,7\nTNF,7,8,9\n"
GENE_SETS = "Mine\tabout\tSTAT1\tIL6\tTNF\tIRF1\tIRF7\n"


def address_parts(project, token):
    return {
        "project_id": [project.id],
        "study": [STUDY],
        "action": ["merge", "replace"],
        "format": ["sif", "graphml", "cyjs", "csv"],
        "which": ["used", "aside"],
        "token": [token],
        "path": [f"p/{project.id}/data"],
        "filename": ["logo.svg"],
        "package_name": ["dash"],
        "fingerprinted_path": ["html/dash_html_components.min.js"],
    }


def bodies(empty_project):
    def upload(name, data):
        return {"query_string": {"name": name}, "data": data}

    return {
        "routes.upload": upload("more.csv", TABLE),
        "routes.upload_gene_sets": upload("more.gmt", GENE_SETS),
        "routes.import_network": upload("more.csv", "source,target\nIRF1,IRF7\n"),
        "routes.import_project": upload("empty.zip", empty_project),
        "calls": {"data": lambda: {"files": (io.BytesIO(TABLE.encode()), "rna.csv")}},
    }


def values(project, other_user):
    return {
        "address.data": visit(f"/p/{project.id}/ask"),
        "sharing-project.data": project.id,
        "sharing-person.value": other_user,
        "sharing-role.value": "editor",
        "projects-name.value": "Renamed",
        "projects-request.data": {"action": "rename", "project": project.id},
        "job-running.data": ["fit"],
        "data-study-name.value": "Another",
        "data-column-name.value": "cage",
        "data-kind.value": "unused",
        "data-layer.value": "",
        "data-left-out.value": [SAMPLE],
        "model-structure.value": "b1",
        "ask-question.data": QUESTION,
        "ask-sent.data": {"query": {"sample": SAMPLE}, "number": 1},
        "ask-settled.data": {"query": {"sample": SAMPLE}, "number": 1},
        "ask-gesture.data": {"id": "ask-start", "value": 1},
        "ask-visit-gesture.data": {"id": "ask-later", "value": 1},
        "key-table.selectedRows": [{"id": C}],
        "network-search.value": A,
        "knockouts-search.value": A,
        "knockouts-plan.data": PLAN,
        "knockouts-cohort-plan.data": PLAN | {"cohort": "1"},
        "knockouts-gesture.data": {"id": "knockouts-high", "value": 1},
        "knockouts-start.value": "cohort",
        "knockouts-name.value": "Second",
        "knockouts-names.data": ["First"],
        "time-usual.value": A,
        "time-curves.clickData": {"points": [{"customdata": "P0", "x": 1}]},
        "data-sheet.cellValueChanged": [
            {"data": {"row": "2"}, "colId": b"note".hex(), "value": "changed"}
        ],
    }


def gestures(project, binned, member, token):
    """By input: its values, or pairs with the other values that go with one. By type: ids too."""

    def clicks(**choices):
        (name, options), *fixed = choices.items()
        return [({name: option} | dict(fixed), None) for option in options]

    def confirming(action, id):
        return 1, {"projects-request.data": {"action": action, "project": id}}

    edge = [[A, B, 0]]
    return {
        "projects-action": clicks(action=["rename", "copy", "bin"], project=project.id)
        + clicks(action=["restore", "delete"], project=binned),
        "projects-confirm.n_clicks": [1, confirming("delete", binned), confirming("new", "")],
        "job-button": clicks(action=["start", "cancel"], kind="panel"),
        "edit-a-copy": clicks(place=["page"]),
        "data-study": clicks(action=["open", "add", "rename", "remove"]),
        "data-action": clicks(action=["open", "save", "remove"], file=b"network.csv".hex()),
        "data-role": [({"role": "load"}, "none")],
        "data-revert": clicks(sure=[1]),
        "data-transform": [({"key": b"rna".hex()}, "counts")],
        "leave-out": clicks(caution=[0], sample=SAMPLE.encode().hex()),
        "sharing-request.data": [
            {"id": {"action": action, "of": of}, "to": "ask"}
            for action, of in [
                *((action, "") for action in ("open", "add", "link")),
                *((action, member) for action in ("editor", "remove")),
                ("revoke", token),
            ]
        ],
        "knockouts-keeping.data": [
            {"id": id, "number": 1} for id in ("knockouts-keep", {"row": 0})
        ],
        "network-intent.data": [
            {"do": "select", "selected": {"molecules": [A]}},
            {"do": "add", "source": A, "target": "rna:CD4"},
            {"do": "add", "source": C, "target": A},  # closes a loop
            {"do": "remove", "edges": edge},
            {"do": "reverse", "edges": edge},
            {"do": "name", "module": "M1", "text": "Named"},
            {"do": "place", "positions": {A: [1, 2]}},
            {"do": "learn", "text": "blank"},
            {"do": "undo"},
            {"do": "redo"},
        ],
    }
