"""Hosts as people type them: `human`, `Mice`, `M. musculus`, `C57BL/6`."""

import re
from collections.abc import Sequence
from functools import lru_cache

HUMAN, MOUSE = "Homo sapiens", "Mus musculus"

# Other words for each species. Those without bundled orthologs are here so that a guinea pig is
# not taken for a pig, or a cotton rat for a rat.
SYNONYMS = {
    HUMAN: "humans?|homo|hsa|9606|people|persons?|patients?|volunteers?",
    MOUSE: "mouse|mice|murine|mus|mmu|musculus|10090|house mouse",
    "Mus spretus": "spretus",
    "Rattus norvegicus": "rats?|rattus|rno|10116",
    "Rattus rattus": "black rats?",
    "Sus scrofa": "pigs?|swine|porcine|sus scrofa domesticus|sus domesticus|9823",
    "Macaca": "macaques?",
    "Macaca mulatta": "rhesus(?: macaques?| monkeys?)?|9544",
    "Macaca fascicularis": "(?:cynos?|cynomolgus|crab eating|long tailed)(?: macaques?| monkeys?)?"
    "|9541",
    "Macaca nemestrina": "pig ?tail(?:ed)? macaques?",
    "Xenopus": "frogs?",
    "Xenopus laevis": "laevis|african clawed frogs?|8355",
    "Xenopus tropicalis": "tropicalis|western clawed frogs?|8364",
    "Danio rerio": "zebra ?fish|danio|7955",
    "Cavia porcellus": "guinea ?pigs?",
    "Sigmodon hispidus": "cotton rats?",
    "Heterocephalus glaber": "naked mole rats?",
    "Peromyscus maniculatus": "deer (?:mouse|mice)",
    "Peromyscus leucopus": "white footed (?:mouse|mice)",
    "Microcebus": "mouse lemurs?",
    "Mesocricetus auratus": "(?:syrian |golden )+hamsters?",
    "Mustela putorius furo": "ferrets?|mustela furo",
    "Oryctolagus cuniculus": "rabbits?",
    "Bos taurus": "cows?|cattle|bovine",
    "Ovis aries": "sheep|ovine",
    "Gallus gallus": "chickens?",
    "Pan troglodytes": "chimps?|chimpanzees?",
    "Drosophila melanogaster": "drosophila|fruit fl(?:y|ies)",
    "Caenorhabditis elegans": "elegans",
}
# Words that tell the species but say more than that.
STRAINS = {
    MOUSE: r"b6|c57\w*|balb\w*|dba|c3h\w*|cd ?1|129s\w*|fvb|nsg|k18 hace2",
    "Rattus norvegicus": "wistar|sprague dawley|long evans|f344",
    "Sus scrofa": "piglets?|mini ?pigs?",
}
DETAIL = re.compile(r"(.+?)\s*\((.*)\)")


def species(text: str) -> str:
    """The scientific name, whatever follows in brackets. Unknown text comes back tidied."""
    return _read(text)[0]


def is_species(text: str) -> bool:
    return species(text) in SYNONYMS


def genus(text: str) -> str:
    return species(text).split()[0] if is_species(text) else species(text)


def host_name(text: str, *details: str) -> str:
    """`Mus musculus` for `mice`, but `Mus musculus (BALB/c)` for `BALB/c`: strains stay apart."""
    name, own = _read(text)
    said = ", ".join([*own, *details])
    return f"{name} ({said})" if said else name


def hosts_meant(text: str, hosts: Sequence[str]) -> list[str]:
    """Which of `hosts` a typed host could be: the one so named, or else all of its species."""
    for spell in (str.strip, host_name, species):
        if found := [host for host in hosts if spell(host).casefold() == spell(text).casefold()]:
            return found
    return []


@lru_cache(maxsize=1024)
def _read(text: str) -> tuple[str, tuple[str, ...]]:
    """The species, and what else the text says."""
    text = " ".join(text.split())
    parts = DETAIL.fullmatch(text)
    main, details = (parts[1], (parts[2],)) if parts else (text, ())
    words = re.sub(r"[\W_]+", " ", main.casefold()).strip()
    found = [
        (name, hit)
        for name, pattern in _patterns()
        for hit in re.finditer(rf"(?<!non )\b(?:{pattern})\b", words)
    ]
    longest = {
        name
        for name, hit in found
        if not any(hit[0] != other[0] and f" {hit[0]} " in f" {other[0]} " for _, other in found)
    }
    if len(longest) != 1:
        return main, details
    name = longest.pop()
    if re.fullmatch(_plain(name), words):
        return name, tuple(detail for detail in details if _read(detail) != (name, ()))
    return name, (main, *details)


def _patterns() -> list[tuple[str, str]]:
    return [*((name, _plain(name)) for name in SYNONYMS), *STRAINS.items()]


def _plain(name: str) -> str:
    """What means just this species: its name, as `h sapiens` and `hsapiens` too, or a synonym."""
    first, *rest = name.casefold().split()
    latin = f"(?:{first}|{first[0]}) ?{' '.join(rest)}" if rest else first
    return f"{latin}|{SYNONYMS[name]}"
