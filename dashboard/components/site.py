"""Addresses within the dashboard, which a proxy may serve under a path of its own."""


def on_site(path: str) -> str:
    return path
