"""An ontology in OBO format, and what it adds to gene sets."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from genewire.io.gene_sets import GeneSet, GeneSets
from genewire.io.text import read_lines
from genewire.model.errors import GenewireError
from genewire.model.wording import a_few

_ASPECTS = {"biological_process": "P", "molecular_function": "F", "cellular_component": "C"}


@dataclass
class _Term:
    name: str = ""
    aspect: str = ""
    parents: list[str] = field(default_factory=list)
    former_ids: list[str] = field(default_factory=list)


def with_ancestors(sets: GeneSets, path: Path) -> GeneSets:
    """Name the terms, and list each gene under every term that its own is a kind or a part of."""
    terms = _read_terms(path)
    current = {old: name for name, term in terms.items() for old in (name, *term.former_ids)}
    genes: dict[str, set[str]] = defaultdict(set)
    for one in sets.sets:
        genes[current.get(one.name, one.name)] |= one.genes
    if genes.keys().isdisjoint(terms):
        raise GenewireError(
            f"{path} has no term of {sets.source}. It has {a_few(terms) or 'none'}; the sets are "
            f"{a_few(genes)}. Give the OBO file that the sets' identifiers come from."
        )
    try:
        order = list(TopologicalSorter({n: t.parents for n, t in terms.items()}).static_order())
    except CycleError as cycle:
        raise GenewireError(f"{path}: a cycle, {a_few(cycle.args[1])}. Use go-basic.obo.") from None
    for name in reversed(order):
        for parent in terms[name].parents if name in terms and name in genes else ():
            genes[parent] |= genes[name]
    named = [
        GeneSet(name, term.name, term.aspect, frozenset(genes[name]))
        for name, term in terms.items()
        if name in genes
    ]
    others = [one for one in sets.sets if one.name not in current]
    return replace(sets, sets=sorted(named + others), direct_only=False)


def _read_terms(path: Path) -> dict[str, _Term]:
    terms: dict[str, _Term] = {}
    term = _Term()
    for line in read_lines(path):
        tag, _, value = line.text.strip().partition(": ")
        if tag == "id":
            term = terms[value] = _Term()
        elif tag == "name":
            term.name = value
        elif tag == "namespace":
            term.aspect = _ASPECTS.get(value, "")
        elif tag == "alt_id":
            term.former_ids.append(value)
        elif tag == "is_a" or (tag == "relationship" and value.startswith("part_of ")):
            term.parents += value.removeprefix("part_of ").split()[:1]
    return terms
