"""Refusals that the pages tell apart from bad input."""

from modeling.errors import InputError


class AccessError(InputError):
    """The project is not there, or is not this user's to see or to change."""


class ConflictError(InputError):
    """Someone else has changed the same part of the project since this page was drawn."""
