"""What genes, gene sets and input files are called in figures and prose."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import pandas as pd

from genewire.model.record import Decision, Record
from genewire.model.results.base import Result


def symbols(result: Result, among: pd.Index | None = None) -> dict[str, str]:
    """The symbol of each gene that has one. Placeholders such as ``0`` and ``---`` are none."""
    genes = result.tables.get("modules", pd.DataFrame())
    if "symbol" not in genes:
        return {}
    known = genes["symbol"].reindex(among).dropna()
    return {str(gene): symbol for gene, symbol in known.items() if any(map(str.isalpha, symbol))}


def set_name(test: Mapping[Any, Any]) -> str:
    """A gene set's name, and its description unless that is only a web address."""
    about = test["description"]
    telling = isinstance(about, str) and about not in ("", test["set"]) and "://" not in about
    return f"{about} [{test['set']}]" if telling else str(test["set"])


def without_folders(record: Record) -> list[Decision]:
    """The decisions, with inputs called by file name alone: a report gets passed around."""
    paths = [PurePath(str(given["path"])) for given in record.inputs.values()]
    folders = [rf"(?:{re.escape(str(p.parent))}|\S*)[/\\](?={re.escape(p.name)})" for p in paths]
    pattern = re.compile("|".join(folders))
    return [replace(d, message=pattern.sub("", d.message)) for d in record.decisions]
