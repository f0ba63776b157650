"""Every way into the app, listed from the app itself, each as a well-formed request."""

import json
from dataclasses import dataclass, field
from itertools import product
from urllib.parse import parse_qsl, urlsplit

from flask import url_for

CALLBACKS = "/_dash-update-component"
CSRF = "csrf"
LONE = {"n_clicks": 1, "n_submit": 1}


@dataclass(frozen=True)
class Knock:
    door: str  # the route or callback
    detail: str  # what was sent, to tell one of its knocks from another
    path: str
    method: str = "POST"
    options: dict = field(default_factory=dict, compare=False, repr=False)

    def send(self, client):
        client.set_cookie("_csrf_token", CSRF)
        options = {name: v() if callable(v) else v for name, v in self.options.items()}
        headers = {"X-CSRFToken": CSRF}
        with client.open(self.path, method=self.method, headers=headers, **options) as response:
            response.get_data()
            return response


def route_knocks(app, parts, bodies):
    """`parts` gives the values of each part of an address, `bodies` the options by endpoint."""
    for rule in app.server.url_map.iter_rules():
        if rule.endpoint.startswith("accounts.") or rule.rule == CALLBACKS:
            continue
        names = sorted(rule.arguments)
        choices = [parts.get((rule.endpoint, name)) or parts[name] for name in names]
        for values, method in product(product(*choices), rule.methods - {"HEAD", "OPTIONS"}):
            with app.server.test_request_context():
                path = url_for(rule.endpoint, **dict(zip(names, values, strict=True)))
            yield Knock(rule.endpoint, path, path, method, bodies.get(rule.endpoint, {}))


def page_knock(address):
    path, search = urlsplit(address)[2:4]
    given = {"id": "address", "property": "data", "value": visit(path, search)}
    body = {
        "output": "page.children",
        "outputs": {"id": "page", "property": "children"},
        "inputs": [given],
        "changedPropIds": ["address.data"],
    }
    return Knock("shell.show_page", address, CALLBACKS, options={"json": body})


def visit(path, search=""):
    return {"path": path, "search": f"?{search}", "visit": 1}


def crawl(client, addresses):
    """Draws these pages and each other view that they link to. Gives them, and their controls."""
    waiting, pages, controls = list(addresses), {}, {}
    for address in waiting:
        query = dict(parse_qsl(urlsplit(address).query))
        view = urlsplit(address).path, *map(query.get, ("view", "tab", "kind"))
        if view in pages:
            continue
        pages[view] = page_knock(address)
        for props in _components(pages[view].send(client).json):
            if "id" in props:
                controls.setdefault(_text(props["id"]), props)
            if str(props.get("href")).startswith(addresses[0].rpartition("/")[0]):
                waiting.append(props["href"])
    return list(pages.values()), controls


def callback_knocks(app, controls, values, gestures):
    """One for each input of each callback, and for each of the `gestures` listed for that input.

    Other arguments are from `values`, or else as the pages have them in `controls`.
    """
    for output, callback in app.callback_map.items():
        if "callback" not in callback:  # it runs in the browser
            continue
        function, outputs = callback["callback"], callback["output"]
        door = f"{function.__module__.removeprefix('dashboard.')}.{function.__name__}"
        for used in callback["inputs"]:
            for id, value, changes in _uses(used, controls, values, gestures):
                trigger = f"{_text(id)}.{used['property']}"
                given = values | changes | {trigger: value}
                body = {
                    "output": output,
                    "outputs": [] if callback["no_output"] else _outputs(outputs),
                    "changedPropIds": [trigger],
                }
                for side in ("inputs", "state"):
                    body[side] = [
                        _argument(one, controls, given, id if one is used else None)
                        for one in callback[side]
                    ]
                yield Knock(
                    door, f"{trigger} = {value} {changes}", CALLBACKS, "POST", {"json": body}
                )


def _uses(used, controls, values, gestures):
    """The control's id, its new value, and any other values that go with it."""
    id, name = used["id"], used["property"]
    if not id.startswith("{"):
        usual = LONE.get(name) or _argument(used, controls, values)["value"]
        for one in gestures.get(f"{id}.{name}", [usual]):
            yield (id, *one) if isinstance(one, tuple) else (id, one, {})
        return
    kind = json.loads(id)["type"]
    found = gestures.get(kind) or [(one, None) for one in _matching(id, controls)[:1]]
    assert found, f"No page shows a {kind}. Add one to the gestures in door_arguments.py."
    for one, value in found:
        yield {"type": kind} | one, value or LONE.get(name) or controls[_text(one)].get(name), {}


def _argument(wanted, controls, values, used=None):
    id, name = wanted["id"], wanted["property"]

    def filled(id):
        drawn = controls.get(_text(id), {}).get(name)
        return {"id": id, "property": name, "value": values.get(f"{_text(id)}.{name}", drawn)}

    if id.startswith("{"):
        return [filled(one) for one in ([used] if used else _matching(id, controls))]
    return filled(id)


def _matching(pattern, controls):
    ids = [props["id"] for props in controls.values() if isinstance(props["id"], dict)]
    return [id for id in ids if id["type"] == json.loads(pattern)["type"]]


def _outputs(outputs):
    if isinstance(outputs, list):
        return [_outputs(one) for one in outputs]
    return [] if outputs.has_wildcard() else outputs.to_dict()


def _components(node):
    if isinstance(node, dict) and "props" in node:
        yield node["props"]
    for child in node.values() if isinstance(node, dict) else node if type(node) is list else []:
        yield from _components(child)


def _text(id):
    return id if isinstance(id, str) else json.dumps(id, sort_keys=True, separators=(",", ":"))
