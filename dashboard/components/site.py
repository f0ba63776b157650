"""Addresses within the dashboard, which a proxy may serve under a path of its own."""

from flask import current_app, has_request_context, request


def on_site(path: str) -> str:
    """`path` as a browser must ask for it. What `navigation.href` returns is that already."""
    return (request.script_root if has_request_context() else "") + path


def full_address(path: str) -> str:
    """The whole URL of `path`, to hand to people."""
    return (current_app.config.get("PUBLIC_URL") or request.url_root.rstrip("/")) + path
