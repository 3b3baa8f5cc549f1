"""What all results share: tables by name, parts, a record, and a way to be saved."""

import html
import textwrap
from dataclasses import dataclass, field, fields, replace
from functools import cache
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import (
    Any,
    ClassVar,
    Literal,
    NamedTuple,
    Self,
    dataclass_transform,
    get_args,
    get_type_hints,
)

import pandas as pd

from genewire.model.messages import Record, in_keywords

NOT_STORED = {"stored": False}
"""The metadata of a field that is neither saved nor loaded."""


class Layout(NamedTuple):
    """A class's own stored fields: DataFrames, values that JSON can hold, and parts by class."""

    tables: list[str]
    values: list[str]
    parts: dict[str, type[Tables]]


@dataclass_transform(frozen_default=True, kw_only_default=True, eq_default=False)
@dataclass(frozen=True, eq=False, repr=False)
class Tables:
    """Findings that belong together. A table that was not asked for is None."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, repr=False, kw_only=True)(cls)

    @classmethod
    @cache
    def layout(cls) -> Layout:
        found, hints = Layout([], [], {}), get_type_hints(cls)
        for name in (f.name for f in fields(cls) if f.metadata != NOT_STORED):
            kind = get_args(hints[name])[0] if isinstance(hints[name], UnionType) else hints[name]
            if isinstance(kind, type) and issubclass(kind, Tables):
                found.parts[name] = kind
            else:
                (found.tables if kind is pd.DataFrame else found.values).append(name)
        return found

    @classmethod
    def table_names(cls) -> list[str]:
        """Those that it can have, its parts' included."""
        own, _, parts = cls.layout()
        return [*own, *(name for part in parts.values() for name in part.table_names())]

    @classmethod
    def value_names(cls) -> list[str]:
        _, own, parts = cls.layout()
        return [*own, *(name for part in parts.values() for name in part.value_names())]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables that it has, its parts' included, by the names of their files."""
        named = {name: getattr(self, name) for name in self.table_names()}
        return {name: table for name, table in named.items() if table is not None}

    def part[Part: Tables](self, kind: type[Part]) -> Part | None:
        """Itself or the part of it that is of this class, if there is one."""
        if isinstance(self, kind):
            return self
        parts = filter(None, (getattr(self, name) for name in self.layout().parts))
        return next(filter(None, (part.part(kind) for part in parts)), None)


class Result(Tables):
    """What a public function returns: a frozen value whose tables are DataFrames.

    Attributes
    ----------
    record
        The inputs, options, decisions and timings.
    """

    saved_as: ClassVar[Literal["folder", "file", "either"]] = "folder"
    """As a file, it is its first table, and the others go beside that."""

    record: Record = field(default_factory=Record, metadata=NOT_STORED)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the files that `output` would have written, which `load` reads back.

        Parameters
        ----------
        path
            A folder or, for a result of one table, a file. Neither an input nor a file that
            genewire did not write is replaced.

        Examples
        --------
        >>> gw.find_modules(gw.example().expression, power=6).save("modules")
        >>> gw.load("modules").power
        6
        """
        from genewire.api.job import save  # a study is saved with its report, from the top layer

        save(self, Path(path))

    def summary(self) -> list[str]:
        """The findings, a line each."""
        raise NotImplementedError

    def with_record(self, record: Record) -> Self:
        """The same findings, which it and its parts owe to this record."""
        parts: dict[str, Any] = {
            name: part.with_record(record)
            for name, part in vars(self).items()
            if isinstance(part, Result)
        }
        return replace(self, record=record, **parts)

    def __repr__(self) -> str:
        warned = [f"Warning: {in_keywords(d.message)}" for d in self.record.decisions if d.warning]
        tables = textwrap.wrap(f"Tables: {', '.join(self.tables)}", 96, subsequent_indent="  ")
        return "\n  ".join([type(self).__name__, *warned, *self.summary(), *tables])

    def _repr_html_(self) -> str:
        """For Jupyter: the same, and the first rows of each table on a click."""
        previews = (
            f"<details><summary>{name}: {len(table):,} rows</summary>"
            f"{table.head().to_html(max_cols=12)}</details>"
            for name, table in self.tables.items()
        )
        return f"<pre>{html.escape(repr(self))}</pre>{''.join(previews)}"


class Composite(Result):
    """A result whose parts' tables and values can be read as its own."""

    def __getattr__(self, name: str) -> Any:
        for held, kind in self.layout().parts.items():
            if name in (*kind.table_names(), *kind.value_names()):
                return None if (part := getattr(self, held)) is None else getattr(part, name)
        raise AttributeError(f"A {type(self).__name__} has no {name!r}.", name=name, obj=self)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self.table_names(), *self.value_names()})


def as_lines(table: pd.DataFrame, decimals: int) -> list[str]:
    """A small table, for a summary."""
    text = table.reset_index().to_string(
        index=False, na_rep="NA", float_format=lambda value: f"{value:.{decimals}f}"
    )
    return text.splitlines()
