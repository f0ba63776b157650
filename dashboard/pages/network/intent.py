"""What the browser sends for each gesture on the Network page."""

from pydantic import BaseModel, FiniteFloat

from dashboard.workspace import Edit

EdgeKey = tuple[str, str, int]  # source, target, lag


class Selection(BaseModel):
    molecules: list[str] = []
    edges: list[EdgeKey] = []


class Intent(BaseModel):
    do: str
    positions: dict[str, tuple[FiniteFloat, FiniteFloat]] = {}  # of every node on the canvas
    selected: Selection = Selection()
    molecules: list[str] = []
    edges: list[EdgeKey] = []
    edits: list[Edit] = []
    source: str = ""
    target: str = ""
    module: str = ""
    text: str = ""
    sign: int | None = None
    lag: int | None = None
    confidence: str | None = None  # as typed
    a: str = ""
    b: str = ""
    given: str = ""
