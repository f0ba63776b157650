"""Which of a study's samples the Tolerance page uses, given the choices under Preparation."""

from dashboard.workspace import Project
from dashboard.workspace.preparing import plan_for
from modeling import InputError, Study
from modeling.study.preparation import AS_READ, Preparation


def fitted_samples(project: Project, name: str | None) -> Study:
    """One study under its own names, cut to the subset and without controls that are left out."""
    chosen = project.settings.preparation
    cut = Preparation(
        subset=chosen.subset, controls=chosen.controls, controls_as=chosen.controls_as
    )
    return _kept(project, name, cut)


def infected_subjects(project: Project, name: str | None) -> Study:
    """Every visit of the subjects that are not controls: an outcome rests on the whole course."""
    whole = project.part(name).study_as_read()
    infected = _kept(project, name, Preparation(controls=project.settings.preparation.controls))
    return whole.select(whole.subjects.isin(infected.subjects).to_numpy())


def _kept(project: Project, name: str | None, preparation: Preparation) -> Study:
    part = project.part(name)
    study = part.study_as_read()
    if preparation == AS_READ:
        return study
    try:
        plan = plan_for(project.plan().whole, preparation)
    except InputError:  # studies may not join until this page has given them outcomes
        return study
    origins = (plan.origin(id, bool(project.studies)) for id in plan.intended.samples.index)
    return study.select(
        study.samples.index.isin([id for of, id in origins if of == part.study_name])
    )
