"""Table columns of probabilities, effects and amounts."""

from typing import Any

from dashboard.components.table import column


def formatted(field: str, header: str, function: str, **more: Any) -> dict[str, Any]:
    """A column of numbers, printed by a function of assets/tables.js."""
    shown = {"function": f"{function}(params.value)"}
    return column(field, header, "g", valueFormatter=shown, **more)
