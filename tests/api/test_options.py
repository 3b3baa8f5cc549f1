"""What the public functions accept and refuse, and how they describe it."""

import doctest
import inspect
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genewire as gw
import write_keywords
from genewire.api.signatures import OPTIONS
from genewire.model.messages import in_keywords

FUNCTIONS = {name: value for name in gw.__all__ if inspect.isfunction(value := getattr(gw, name))}
DECLARED = [(kind, each) for kind in OPTIONS.values() for each in kind().by_name().values()]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pam": "no"}, "`pam` must be True or False, not 'no'"),
        ({"pam": 0}, "`pam` must be True or False"),
        ({"pam": None}, "`pam` must be True or False"),
        ({"power": True}, "`power` must be a number"),
        ({"power": "6"}, "`power` must be a number"),
        ({"measure": ["pearson"]}, "`measure` must be one of"),
        ({"adjust": 3}, "`adjust` must be text or a list"),
        ({"samples": ["a"]}, "`samples` must be a path or text or a DataFrame"),
        ({"observer": print}, "`observer` must be an Observer"),
    ],
)
def test_a_value_of_the_wrong_type_is_refused(table, options, message):
    with pytest.raises(gw.GenewireError, match=message):
        gw.find_modules(table, **options)


def test_numpy_s_values_and_any_list_of_names_are_taken(table):
    sheet = pd.DataFrame({"batch": [1, 2] * 6, "age": range(12)}, table.columns)
    result = gw.find_modules(
        table,
        pam=np.False_,
        power=np.int64(6),
        memory=2e10,
        samples=sheet,
        adjust={"batch"},
        traits=sheet.columns[1:],
    )
    assert [result.record.parameters[name] for name in ("pam", "adjust", "traits")] == [
        False,
        ["batch"],
        ["age"],
    ]


@given(
    st.sampled_from(DECLARED),
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text("ab")
    | st.lists(st.text("ab")),
)
def test_any_value_is_taken_or_refused_without_a_flag(declared, value):
    kind, option = declared
    try:
        options = kind.of({option.name: value})
    except gw.GenewireError as error:
        assert "--" not in str(error)  # noqa: PT017
    else:
        assert options.by_name()[option.name].value == value


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        ("run", {"tree_cut": "fixed", "deep_split": 4}, '`deep_split` needs `tree_cut="dynamic"`'),
        ("run", {"tree_cut": "fixed", "pam": False}, "`pam=False` needs"),
        ("run", {"tree_cut": "fixed", "merge_height": 0.3}, "`merge_height` needs `refine=True`"),
        ("run", {"pam": False, "pam_medoids": True}, "has no effect with `pam=False`"),
        ("run", {"cut_height": 0.9, "relative_cut_height": 0.9}, "`cut_height` has no effect"),
        ("run", {"min_abs_gap": 0.1, "max_core_scatter": 0.5, "deep_split": 1}, "`deep_split`"),
        ("run", {"overlap_type": "none", "overlap_denominator": "mean"}, "`overlap_denominator`"),
        ("run", {"min_set_size": 3}, "`min_set_size` needs `gene_sets`"),
        ("run", {"sample_column": "id"}, "`sample_column` needs `samples`"),
        ("run", {"sheet": "first"}, "`sheet` has no effect on a DataFrame"),
        ("run", {"decimal": ","}, "`decimal` has no effect on a DataFrame"),
        ("run", {"formula": "sex", "traits": "sex"}, "either `formula` or `traits`"),
        ("run", {"quiet": True, "observer": gw.Observer()}, "no effect on an observer"),
        ("infer", {"method": "clr", "time": "day"}, "`time` has no effect"),
        ("infer", {"method": "symmetric-n", "threshold": 0.5}, "`threshold` has no meaning"),
        ("network_concepts", {"whole": True, "min_module_size": 5}, "where the modules are given"),
        ("find_modules", {"network": np.eye(3), "merge_height": 0.3}, "not a network"),
        ("find_modules", {"network": np.eye(3), "measure": "bicor"}, "not a network"),
        ("prepare", {"power": 6}, "no option 'power'"),
        ("tom", {"output": "out"}, "no option 'output'"),
        ("evaluate", {"pairs": "all"}, "`pairs` needs a true network"),
        ("export", {"output": "a.gmt", "top": 5}, "`top` has no effect"),
        ("save_figure", {"output": "a.html", "dpi": 100}, "`dpi` needs `figure`"),
    ],
)
def test_an_option_without_effect_is_refused(table, function, options, message):
    with pytest.raises(gw.GenewireError, match=message):
        FUNCTIONS[function](table, **options)


def test_a_default_may_always_be_spelt_out():
    for kind in OPTIONS.values():
        defaults = {name: each.value for name, each in kind().by_name().items()}
        assert kind.of(defaults) == kind()


def test_an_option_for_reading_needs_just_one_matrix_that_it_suits(example, tmp_path):
    example.expression.to_csv(path := tmp_path / "a.csv", sep=";", decimal=",")
    assert (
        gw.consensus([example.expression, path], decimal=",").consensus_modules["module"].max() == 5
    )


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("Give --min-module-size, or -o.", "Give `min_module_size`, or `output`."),
        ("--no-pam and --drop-chance", "`pam=False` and `drop_chance=True`"),
        ("Give --decimal , or --genes-in rows.", 'Give `decimal=","` or `genes_in="rows"`.'),
        ("(--min-count 0 keeps all)", "(`min_count=0` keeps all)"),
        ("a--b.csv, out/--x, '--y' and co-op", "a--b.csv, out/--x, '--y' and co-op"),
    ],
)
def test_flags_become_keywords(flags, keywords):
    assert in_keywords(flags) == keywords


def test_type_checkers_know_the_declared_keywords():
    assert write_keywords.STUB.read_text("utf-8") == write_keywords.stub(), (
        "run scripts/write_keywords.py"
    )


def test_no_package_hides_a_function():
    assert not {path.stem for path in Path(gw.__file__).parent.iterdir()} & FUNCTIONS.keys()


def test_every_public_annotation_can_be_evaluated():
    public = [getattr(gw, name) for name in gw.__all__]
    functions = [each for each in public if inspect.isfunction(each)]
    for holder in (gw.plot, *filter(inspect.isclass, public)):
        functions += dict(inspect.getmembers(holder, inspect.isfunction)).values()
    for function in functions:
        assert isinstance(inspect.get_annotations(function), dict)


@pytest.mark.parametrize("name", [*FUNCTIONS, "save"])
def test_a_docstring_is_complete_and_its_examples_run(name, tmp_path, monkeypatch):
    function = FUNCTIONS.get(name, gw.Result.save)
    text = inspect.getdoc(function)
    for extra in {"to_anndata": ["anndata"], "to_networkx": ["networkx"]}.get(name, []):
        pytest.importorskip(extra)
    assert not re.search(r"--[a-z]", text)
    for parameter in inspect.signature(function).parameters.keys() - {"self"}:
        assert re.search(rf"^{parameter}\b", text, re.MULTILINE)
    assert name == "save" or "Returns\n-------" in text
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(text, {"gw": gw}, name, None, None)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)
