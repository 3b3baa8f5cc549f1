"""Gene sets, from GMT, GAF, GO slim and lists of pairs; and the ontology that adds to them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from genewire.model.messages import GenewireError, a_few
from genewire.reading.delimited import split
from genewire.reading.files import Line, is_workbook, read_lines
from genewire.reading.rows import column_called, read_frame
from genewire.reading.samples import one_spelling
from genewire.reading.vocabulary import GENE_LABEL, ColumnNames

ASPECTS = ("P", "F", "C")
"""The Gene Ontology's biological process, molecular function and cellular component."""

_GO_ID = re.compile(r"GO:\d{7}")
_SET_LABEL = ColumnNames(r"(gs|(gene)?sets?|terms?|pathways?|go(term)?|category)(ids?|names?)?")
_GROUP_LABEL = ColumnNames(r"cluster|celltype|module|signature")
_MEMBER_LABEL = GENE_LABEL | ColumnNames(r"markers?")
_LIST = re.compile(r"\s*[,;]\s*")
_ASPECT_OF_PREFIX = {"GOBP": "P", "GOMF": "F", "GOCC": "C"}
_GAF_COLUMNS, _SLIM_COLUMNS = 13, 6

_ASPECT_OF_NAMESPACE = {
    "biological_process": "P",
    "molecular_function": "F",
    "cellular_component": "C",
}


class GeneSet(NamedTuple):
    """One set. `aspect` is one of `ASPECTS`, or empty."""

    name: str
    description: str
    aspect: str
    genes: frozenset[str]


@dataclass(frozen=True)
class GeneSets:
    """Sets in order of name. `aliases` gives the other names that the file has for a gene."""

    sets: list[GeneSet]
    source: str
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    direct_only: bool = False
    """Whether a gene is listed under a term alone, and not under the term's ancestors too."""

    def genes(self) -> list[str]:
        return sorted(frozenset().union(*(one.genes for one in self.sets)))


class _Entry(NamedTuple):
    name: str
    description: str
    aspect: str
    genes: Iterable[str]
    aliases: tuple[str, ...] = ()


def read_gene_sets(source: object) -> GeneSets:
    """Read a path, whose format is told from its contents, or a dict from names to genes."""
    if isinstance(source, Mapping):
        entries = (_Entry(str(name), "", "", map(str, genes)) for name, genes in source.items())
        return _collect(entries, "--gene-sets")
    if not isinstance(source, str | PathLike):
        raise GenewireError(f"Gene sets must be a path or a dict, not {type(source).__name__}.")
    path = Path(source)
    lines = [] if is_workbook(path) else read_lines(path)
    lines = [line for line in lines if not line.text.startswith(("!", "#"))]
    some = [split(line.text, "\t") for line in lines[-20:]]
    if any(len(cells) >= _GAF_COLUMNS and _is_term(cells[4], cells[8]) for cells in some):
        return _collect(_gaf_entries(lines, path), str(path), direct_only=True)
    if any(len(cells) >= _SLIM_COLUMNS and _is_term(cells[5], cells[3]) for cells in some):
        return _collect(_slim_entries(lines), str(path))
    if ".gmt" in map(str.lower, path.suffixes):
        return _collect(_gmt_entries(lines), str(path))
    return _collect(_table_entries(path, lines), str(path))


def _is_term(identifier: str, aspect: str) -> bool:
    return aspect in ASPECTS and _GO_ID.fullmatch(identifier) is not None


def _gaf_entries(lines: list[Line], path: Path) -> Iterator[_Entry]:
    """Without negated annotations, and without ND, which says that nothing is known."""
    for line in lines:
        cells = line.text.split("\t")
        if len(cells) < _GAF_COLUMNS:
            raise GenewireError(
                f"{path}, line {line.number}: {len(cells)} columns, where a GAF file has 15 or "
                "17. Check that it was saved whole."
            )
        if "NOT" not in cells[3].split("|") and cells[6] != "ND":
            aliases = (cells[1], *cells[10].split("|"))
            yield _Entry(cells[4], "", cells[8], [cells[2] or cells[1]], aliases)


def _slim_entries(lines: list[Line]) -> Iterator[_Entry]:
    """The Saccharomyces Genome Database's layout: ORF, symbol, SGD id, aspect, term, GO id."""
    for line in lines:
        cells = split(line.text, "\t")
        if len(cells) >= _SLIM_COLUMNS and _is_term(cells[5], cells[3]):
            yield _Entry(cells[5], cells[4], cells[3], cells[:1], (cells[1], cells[2]))


def _gmt_entries(lines: list[Line]) -> Iterator[_Entry]:
    separator = max("\t,;", key=lambda mark: sum(mark in line.text for line in lines))
    for line in lines:
        name, description, *genes = [*split(line.text, separator), ""]
        if description in ASPECTS:
            yield _Entry(name, "", description, genes)
        else:
            description = "" if description.casefold() == "na" else description
            yield _Entry(name, description, _ASPECT_OF_PREFIX.get(name[:4], ""), genes)


def _table_entries(path: Path, lines: list[Line]) -> Iterator[_Entry]:
    """Sets and their genes: in columns so called, or else in a table's only two."""
    table = read_frame(path, _MEMBER_LABEL)
    genes = [at for at, name in enumerate(table) if str(name) in _MEMBER_LABEL]
    named = (column_called(label, table) for label in (_SET_LABEL, _GROUP_LABEL))
    name = next((at for at in named if at is not None), None)
    if name is None or not genes:
        rows = table.to_numpy().tolist()
        if _lists_terms_by_gene(rows):
            terms = ((gene, _GO_ID.findall(" ".join(rest))) for gene, *rest in rows)
            return (_Entry(term, "", "", [gene]) for gene, own in terms for term in own)
        if table.shape[1] != 2:
            return _gmt_entries(lines)
        name, genes = (1, [0]) if genes[:1] == [0] else (0, [1])
    rows = table.iloc[:, genes].to_numpy().tolist()
    return (
        _Entry(title, "", "", _LIST.split(members), tuple(aliases))
        for titles, (members, *aliases) in zip(one_spelling(table.iloc[:, name]), rows, strict=True)
        for title in (_GO_ID.findall(titles) if titles.count("GO:") > 1 else [titles])
    )


def _lists_terms_by_gene(rows: list[list[str]]) -> bool:
    """As topGO and WEGO do: a gene, and then only GO terms, in one cell or in several."""
    cells = [cell for row in rows[-200:] for cell in row[1:] if cell]
    return 2 * sum(_GO_ID.match(cell) is not None for cell in cells) > len(cells)


def _collect(entries: Iterable[_Entry], source: str, direct_only: bool = False) -> GeneSets:
    """Entries of the same name make one set."""
    first: dict[str, _Entry] = {}
    members: dict[str, set[str]] = defaultdict(set)
    aliases: dict[str, tuple[str, ...]] = {}
    for entry in entries:
        first.setdefault(entry.name, entry)
        members[entry.name].update(entry.genes)
        if entry.aliases and (gene := next(iter(entry.genes))) not in aliases:
            aliases[gene] = tuple(filter(None, entry.aliases))
    sets = [
        GeneSet(name, first[name].description, first[name].aspect, frozenset(genes))
        for name in sorted(first)
        if name and (genes := members[name] - {""})
    ]
    if not sets:
        raise GenewireError(
            f"{source}: found no gene sets. Give a GMT file (on each line a name, a description "
            "and genes, separated by tabs), a GAF file, a GO slim table, or columns set and gene."
        )
    return GeneSets(sets, source, aliases, direct_only)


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
            term.aspect = _ASPECT_OF_NAMESPACE.get(value, "")
        elif tag == "alt_id":
            term.former_ids.append(value)
        elif tag == "is_a" or (tag == "relationship" and value.startswith("part_of ")):
            term.parents += value.removeprefix("part_of ").split()[:1]
    return terms
