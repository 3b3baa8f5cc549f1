from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import genewire as gw
from genewire.interpret.formula import FUNCTIONS, model_matrix

DOSE, STAGE = np.arange(1.0, 25), np.arange(24.0) % 3
TRAITS = pd.DataFrame(
    {"dose": DOSE, "stage": STAGE, "sex": pd.Series(["F", "M"] * 12, dtype=object)}
)


def columns_of(formula):
    return np.asarray(model_matrix(formula, TRAITS)[2], float)[:, 1:]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("log(dose + 1/2)", [np.log(DOSE + 0.5)]),
        ("np.log2(dose)", [np.log2(DOSE)]),
        ("sqrt(abs(-dose))", [np.sqrt(DOSE)]),
        ("I(dose**2)", [DOSE**2]),
        ("I((dose > 3) & (sex == 'M'))", [(DOSE > 3) & (DOSE % 2 == 0)]),
        ("center(dose)", [DOSE - 12.5]),
        ("poly(dose, 2, raw=True)", [DOSE, DOSE**2]),
        ("C(stage, Treatment(2))", [STAGE == 0, STAGE == 1]),
        ("C(sex, contr.treatment(base='M'))", [DOSE % 2]),
        ("C(sex, levels=['M', 'F'])", [DOSE % 2]),
    ],
)
def test_the_listed_functions_give_their_columns(formula, expected):
    np.testing.assert_allclose(columns_of(formula), np.transpose(expected))


@pytest.mark.parametrize("spline", ["bs", "cr"])
def test_splines(spline):
    assert columns_of(f"{spline}(dose, df=4)").shape == (24, 4)


@pytest.mark.parametrize(
    "term",
    [
        "I(open('made', 'w').write('x') + dose)",
        "{__import__('os').mkdir('made')}",
        "np.save('made', dose)",
        "I((dose).to_csv('made'))",
        "C(dose, levels=eval('1'))",
        "I(dose[0])",
        "I(dose + 9**9**9)",
        "I(dose == 'a' * 99999999999)",
        "I(dose + (1 << 99999999999))",
    ],
)
def test_nothing_else_is_evaluated(term, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(gw.GenewireError, match="is not allowed"):
        columns_of(f"dose + {term}")
    assert not list(tmp_path.iterdir())


def test_the_manual_lists_the_functions():
    manual = (Path(__file__).parents[2] / "docs/traits.md").read_text("utf-8")
    assert all(f"`{name}`" in manual for name in FUNCTIONS)
