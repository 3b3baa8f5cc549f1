"""What genes and gene sets are called in figures and prose."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from genewire.model.results.base import Result


def symbols(result: Result) -> dict[str, str]:
    """The symbol of each gene that has one."""
    genes = result.tables.get("modules", pd.DataFrame())
    if "symbol" not in genes:
        return {}
    return {str(gene): symbol for gene, symbol in genes["symbol"].dropna().items() if symbol}


def set_name(test: Mapping[Any, Any]) -> str:
    """A gene set's name, and its description unless that is only a web address."""
    about = test["description"]
    telling = isinstance(about, str) and about not in ("", test["set"]) and "://" not in about
    return f"{about} [{test['set']}]" if telling else str(test["set"])
