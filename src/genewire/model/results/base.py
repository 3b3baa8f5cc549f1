"""What all results share."""

import html
import textwrap
from dataclasses import dataclass, fields

import pandas as pd

from genewire.model.options import type_of
from genewire.model.record import Record


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    """Base of all results. `record` holds the parameters, decisions and timings.

    Every other field is a value that JSON can hold, or a table: a DataFrame with flat column
    names, or None where it was not asked for. In a folder, a table is saved as ``<field>.tsv``.
    """

    record: Record

    @classmethod
    def table_names(cls) -> list[str]:
        return [field.name for field in fields(cls) if type_of(field) is pd.DataFrame]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables that this result has, by name."""
        named = {name: getattr(self, name) for name in self.table_names()}
        return {name: table for name, table in named.items() if table is not None}

    def summary(self) -> list[str]:
        """The findings, a line each."""
        raise NotImplementedError

    def __repr__(self) -> str:
        warnings = [f"Warning: {d.message}" for d in self.record.decisions if d.warning]
        tables = textwrap.wrap(f"Tables: {', '.join(self.tables)}", 96, subsequent_indent="  ")
        return "\n  ".join([type(self).__name__, *warnings, *self.summary(), *tables])

    def _repr_html_(self) -> str:
        """For Jupyter: the same, and the first rows of each table on a click."""
        previews = (
            f"<details><summary>{name}: {len(table):,} rows</summary>"
            f"{table.head().to_html(max_cols=12)}</details>"
            for name, table in self.tables.items()
        )
        return f"<pre>{html.escape(repr(self))}</pre>{''.join(previews)}"
