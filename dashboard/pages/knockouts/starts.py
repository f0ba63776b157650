"""What a knockout can start from."""

from dashboard.pages.knockouts.plan import Plan
from modeling import Model

AVERAGE, ASK, COHORT, SAMPLE = "average", "ask", "cohort", "sample:"


def start_choice(plan: Plan) -> str:
    if plan.cohort:
        return COHORT
    if plan.start.at(None).given or plan.start.earlier:
        return ASK
    return SAMPLE + plan.start.sample if plan.start.sample else AVERAGE


def average_host(model: Model) -> str:
    focus, other = model.contrast.names
    return f"average {other} host" if other in model.states else f"average host that is not {focus}"


def start_label(model: Model, plan: Plan) -> str:
    if plan.cohort:
        return "The whole cohort"
    given = [f"{name.split(':')[-1]} {value}" for name, value in plan.start.given]
    given += ["earlier visits"] * bool(plan.start.earlier)
    own = {AVERAGE: f"The {average_host(model)}", ASK: plan.start.sample or "Evidence"}
    return ", ".join([own.get(start_choice(plan), plan.start.sample), *given])
