"""The figures of samples and their traits."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from genewire.model.results.analysis import SIGNIFICANT
from genewire.model.results.base import Result
from genewire.report.canvas import Inches, NothingToDrawError, figure
from genewire.report.marks import (
    BLUE,
    FAINT,
    INK,
    MUTED,
    ORANGE,
    RED,
    color_scale,
    dots,
    literal,
    name_ticks,
    shortened,
)
from genewire.report.names import module_styles

_LEVEL_COLORS = (BLUE, ORANGE, "#2a9d78", "#c56fa8", "#7cc4ea", INK)
_MOST_NAMED_OUTLIERS = 5
_MOST_TRAITS, _MOST_MODULES = 30, 40
_MOST_NUMBERED_CELLS = 100
_STARS = {"***": 0.001, "**": 0.01, "*": SIGNIFICANT}


@figure("samples", "components")
def samples(result: Result, ax: Axes) -> None:
    """The samples on their first two principal components, with outliers named.

    They are coloured by the trait that these components follow most, if it has few levels.
    """
    if len(result.tables["components"]) < 2:
        raise NothingToDrawError("The samples have fewer than two principal components.")
    table = result.tables["samples"].dropna(subset="PC1")
    followed = (
        result.tables["components"].head(2).dropna(subset="explained").nlargest(1, "explained")
    )
    trait = next((t for t in followed["trait"] if t in table), None)
    if trait is not None and table[trait].nunique() <= len(_LEVEL_COLORS):
        _color_by_level(ax, table, table[trait])
    else:
        dots(ax, table["PC1"], table["PC2"], BLUE + "aa")
    _name_outliers(ax, table, table["PC1"], table["PC2"])
    first, second = result.tables["components"]["variance"].iloc[:2]
    ax.set(xlabel=f"PC1 ({first:.0%} of variance)", ylabel=f"PC2 ({second:.0%})")


@figure("samples")
def outliers(result: Result, ax: Axes) -> None:
    """Each sample's outlier score, with outliers in red."""
    table = result.tables["samples"].assign(place=np.arange(1, len(result.tables["samples"]) + 1))
    table = table.dropna(subset="outlier_score")
    dots(ax, table["place"], table["outlier_score"], np.where(table["outlier"], RED, BLUE + "aa"))
    _name_outliers(ax, table, table["place"], table["outlier_score"])
    ax.set(xlabel="Sample, in input order", ylabel="Outlier score")


def _color_by_level(ax: Axes, table: pd.DataFrame, trait: pd.Series) -> None:
    unknown = table[trait.isna()]
    dots(ax, unknown["PC1"], unknown["PC2"], FAINT)
    marks = {
        shortened(level, 16): dots(ax, group["PC1"], group["PC2"], color)
        for (level, group), color in zip(table.groupby(trait), _LEVEL_COLORS, strict=False)
    }
    legend = ax.legend(
        marks.values(), marks, title=shortened(trait.name, 16), fontsize=7.5, title_fontsize=7.5
    )
    for text in (legend.get_title(), *legend.get_texts()):
        text.set(**literal(text.get_text()))


def _name_outliers(ax: Axes, table: pd.DataFrame, x: pd.Series, y: pd.Series) -> None:
    worst = table["outlier_score"][table["outlier"]].abs().nlargest(_MOST_NAMED_OUTLIERS)
    for sample in worst.index:
        name, leftwards = shortened(sample, 16), x[sample] > (x.min() + x.max()) / 2
        place = {"xytext": (-5 if leftwards else 5, 0), "ha": "right" if leftwards else "left"}
        ax.annotate(
            name,
            (x[sample], y[sample]),
            textcoords="offset points",
            **{"va": "center", "size": 7.5, "color": RED, **place, **literal(name)},
        )


def _strongest_tests(result: Result) -> pd.DataFrame:
    """The tests of the modules and traits that fit in a figure: those with the lowest p."""
    tests = result.tables["traits"]
    for column, most in (("trait", _MOST_TRAITS), ("module", _MOST_MODULES)):
        best = tests.sort_values("p", kind="stable")[column].unique()[:most]
        tests = tests[tests[column].isin(best)]
    return tests


def _traits_size(result: Result) -> Inches:
    tests = _strongest_tests(result)
    width = np.clip(2.6 + 0.7 * tests["trait"].nunique(), 4.5, 9)
    return float(width), 1.8 + 0.25 * tests["module"].nunique()


@figure("traits", "concepts", size=_traits_size, margins="fitted")
def traits(result: Result, ax: Axes) -> None:
    """Each module's correlation with each trait, starred where the FDR is low.

    A test of several levels at once has no sign, and is grey. Of more than 30 traits or 40
    modules, those with the lowest p-values are shown.
    """
    tests = _strongest_tests(result)
    if tests.empty or "concepts" not in result.tables:
        raise NothingToDrawError("No module was tested against a trait.")
    rows, modules = pd.factorize(tests["module"], sort=True)
    columns, names = pd.factorize(tests["trait"])
    signed, unsigned = np.full((2, len(modules), len(names)), np.nan)
    signless = tests["df1"].to_numpy() > 1
    signed[rows, columns] = np.where(signless, np.nan, tests["cor"])
    unsigned[rows, columns] = np.where(signless, tests["cor"], np.nan)
    image = ax.imshow(signed, "RdBu_r", vmin=-1, vmax=1, aspect="auto", interpolation="none")
    if signless.any():
        ax.imshow(unsigned, "Greys", vmin=0, vmax=1.2, aspect="auto", interpolation="none")
    numbered = len(tests) <= _MOST_NUMBERED_CELLS and len(names) <= 10
    for x, y, cor, fdr in zip(
        columns.tolist(), rows.tolist(), tests["cor"], tests["fdr"], strict=True
    ):
        stars = next((stars for stars, limit in _STARS.items() if fdr < limit), "")
        if text := (f"{cor:z.2f}".replace("-", "−") if numbered and pd.notna(cor) else "") + stars:
            color = "white" if abs(cor) > 0.6 else INK if stars else MUTED
            ax.text(x, y, text, ha="center", va="center", size=7.5, color=color, in_layout=False)
    styles = module_styles(result)
    name_ticks(ax.yaxis, [styles[module].name for module in modules])
    name_ticks(ax.xaxis, names, rotation=45, ha="right", rotation_mode="anchor")
    color_scale(ax, image, "Correlation")
