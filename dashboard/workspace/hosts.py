"""A project's hosts, and the one that its model is for."""

from modeling import Study
from modeling.knowledge.hosts import HUMAN, hosts_meant, is_species, species


def hosts_of(study: Study) -> list[str]:
    return study.column("host").dropna().unique().tolist()


def target_of(study: Study, chosen: str | None) -> str | None:
    """The host chosen, if it is still there; else humans, else the first. None for a lone host."""
    hosts = hosts_of(study)
    if len(hosts) < 2:
        return None
    return chosen if chosen in hosts else (hosts_meant(HUMAN, hosts) or hosts)[0]


def species_in(study: Study) -> list[str]:
    """Strains of one species count once, and hosts such as `knockout` not at all."""
    return list(dict.fromkeys(species(host) for host in hosts_of(study) if is_species(host)))


def of_species(study: Study, name: str | None) -> Study:
    hosts = study.column("host").fillna("").map(species)
    return study.select((hosts == name).to_numpy()) if name else study


def of_host(study: Study, host: str | None) -> Study:
    return study.select((study.column("host") == host).to_numpy()) if host else study
