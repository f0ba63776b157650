"""A sortable table on a page."""

from typing import Any

import dash_ag_grid as dag
import pandas as pd
from dash.development.base_component import Component

from dashboard.components.frame import downloadable

ROW_HEIGHT = 34


def column(field: str, header: str, digits: str | None = None, **more: Any) -> dict[str, Any]:
    """An AG Grid column. `digits` is a d3 format, such as `.2f` or `.0%`, for the screen only."""
    definition: dict[str, Any] = {"field": field, "headerName": header}
    if digits:
        shown = f"params.value == null ? '' : d3.format('{digits}')(params.value)"
        definition |= {"type": "numericColumn", "valueFormatter": {"function": shown}}
    else:
        definition["tooltipField"] = field
    return definition | more


def records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    """A table's `rowData`, with blanks for missing values."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def table(
    id: str,
    frame: pd.DataFrame,
    name: str,
    columns: list[dict[str, Any]] | None = None,
    rows: int = 10,
    options: dict[str, Any] | None = None,
    **props: Any,
) -> Component:
    """A table `rows` high that downloads as `name`.csv. `options` and `props` go to AG Grid."""
    grid = dag.AgGrid(
        id=id,
        rowData=records(frame),
        columnDefs=columns or [column(field, field) for field in frame.columns],
        defaultColDef={"flex": 1, "minWidth": 90, "sortable": True, "cellDataType": False},
        dashGridOptions={
            "rowHeight": ROW_HEIGHT,
            "headerHeight": ROW_HEIGHT,
            "suppressFieldDotNotation": True,
            "enableCellTextSelection": True,
            "tooltipShowMode": "whenTruncated",
            "tooltipShowDelay": 300,
            "suppressContentVisibilityAuto": True,  # or screen readers find it empty off screen
            "animateRows": False,
            "localeText": {"noRowsToShow": "Nothing to show"},
            **(options or {}),
        },
        className="table",
        style={"height": ROW_HEIGHT * (rows + 1) + 4},
        **props,
    )
    return downloadable(grid, name, "CSV")
