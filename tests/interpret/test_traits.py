import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import genewire as gw
from genewire.interpret.options import InterpretOptions
from genewire.interpret.statistics import benjamini_hochberg
from genewire.interpret.traits import module_traits, plan_traits
from genewire.model.messages import Journal
from genewire.preparation.identifiers import match_samples
from genewire.preparation.sample_table import traits_of
from genewire.reading.samples import read_sample_table
from support import decided, read_tsv

smf = pytest.importorskip("statsmodels.formula.api")
anova_lm = pytest.importorskip("statsmodels.stats.anova").anova_lm

CLEAN = "sample,weight,sex\n1-a,1.5,F\n2-a,NA,M\n3-a,1200,F\n4-a,4,F\n"


def joined(source, samples=("1-a", "2-a", "3-a", "4-a"), column=None, journal=None):
    table = gw.read(pd.DataFrame(np.eye(len(samples)) / 2, columns=samples), genes_in="rows")
    return traits_of(table, read_sample_table(source), column, journal or Journal())


def results(traits, y, /, adjusted=(), journal=None, **options):
    plan = plan_traits(traits, adjusted, InterpretOptions(**options), journal or Journal())
    return module_traits(plan, np.asarray(y)[:, None], np.array([1])).set_index("trait")


def messages(result):
    return {decision.topic: decision.message for decision in result.record.decisions}


@pytest.fixture
def study():
    """Traits of 20 mice with two or three samples each, and a response."""
    random = np.random.default_rng(0)
    mouse = np.repeat(np.arange(20), [2, 3] * 10)
    traits = pd.DataFrame(
        {
            "mouse": mouse.astype(float),
            "sex": np.array(["F", "M"], object)[mouse // 3 % 2],
            "time": random.choice(["Day0", "Day4", "Day10"], 50).astype(object),
            "weight": random.normal(size=50),
        }
    )
    return traits, random.normal(size=50) + random.normal(size=20)[mouse] - traits["weight"] / 2


@pytest.mark.parametrize(
    "text",
    [
        "sample;weight;sex\n4-a;4;F\n3-a;1200;F\n2-a;;M\n1-a;1,5;F\n9-a;3;M\n",
        '"weight" "sex"\n"X1.a" 1.5 "F"\n"X2.a" NA "M"\n"X3.a" 1200 "F"\n"X4.a" 4 "F"\n',
        'Liver study\n\nweight,sex,id\n1.5,F,1_A\n-,M,2_A\n"1,200",f ,3_A\n4,F,4_A\n4,F,4_A\n',
        "trait,1-a,2-a,3-a,4-a\nweight,1.5,n/a,1200,4\nsex,F,M,F,F\n",
        CLEAN.replace("-a", "-a.sorted.bam"),
    ],
    ids=["semicolons", "mangled", "typed by hand", "transposed", "file names"],
)
def test_sample_tables_as_users_save_them(tmp_path, text):
    (tmp_path / "samples.csv").write_text(text)
    expected = pd.DataFrame(
        {"weight": [1.5, np.nan, 1200, 4], "sex": pd.Series(list("FMFF"), dtype=object)}
    )
    traits = joined(tmp_path / "samples.csv")
    pd.testing.assert_frame_equal(traits, expected.set_axis(["1-a", "2-a", "3-a", "4-a"]))


def test_a_dataframe_names_samples_in_its_index_or_a_column():
    frame = pd.DataFrame({"id": ["3-a", "1-a"], "type": pd.Categorical(["Aa", "aa"]), "n": [3, 1]})
    for source in (frame, frame.set_index("id")):
        journal = Journal()
        traits = joined(source, journal=journal)
        assert traits.loc[["1-a", "3-a"]].to_numpy().tolist() == [["aa", 1], ["Aa", 3]]
        assert journal.decisions[-1].value == ["2-a", "4-a"]


def test_units_and_stray_text_leave_a_column_numeric():
    names = list("abcdef")
    cells = {
        "sample": names,
        "age": ["1 year", *(f"{n} years" for n in range(2, 7))],
        "fat": ["<0.1", *"23456"],
        "drug": ["None", "A", "a.", "A", "B", "NA"],
    }
    journal = Journal()
    traits = joined(pd.DataFrame(cells), names, journal=journal).fillna(0)
    assert traits["age"].tolist() == [1, 2, 3, 4, 5, 6]
    assert traits["fat"].tolist() == [0, 2, 3, 4, 5, 6]
    assert traits["drug"].tolist() == ["None", "A", "A", "A", "B", 0]
    assert [d.value for d in journal.decisions if d.warning] == [["<0.1"]]


def test_samples_are_never_matched_by_position():
    rows = pd.DataFrame({"": [1, 2, 3, 4], "sample": list("wxyz"), "age": [9.5, 8, 7, 6]})
    with pytest.raises(gw.GenewireError, match="has w, x, y, z; the samples are 1, 2, 3, 4"):
        joined(rows, list("1234"))
    with pytest.raises(gw.GenewireError, match="names no sample"):
        joined(rows[["age"]], list("0123"))


def test_conflicting_rows_are_refused():
    with pytest.raises(gw.GenewireError, match="different rows describe 1-a"):
        joined(pd.DataFrame({"sample": ["1-a", "1-a", "2-a"], "age": [1, 2, 3]}))


def test_names_match_loosely_only_where_that_is_unambiguous():
    samples = ["a-1", "a.1", "b-1", "b_1", "01005", "TCGA-AB-01"]
    names = ["a.1", "b.1", "1005", "tcga.ab.01", "c"]
    assert match_samples(names, samples).tolist() == [1, -1, 4, 5, -1]


@given(*[st.lists(st.text("aAX0.-1", max_size=3), unique=True)] * 2)
def test_matching_is_one_to_one_and_prefers_the_same_spelling(names, samples):
    found = {
        n: samples[at]
        for n, at in zip(names, match_samples(names, samples), strict=True)
        if at >= 0
    }
    assert len(set(found.values())) == len(found)
    assert all(found[name] == name for name in set(names) & set(samples))


def test_each_kind_of_trait_gets_its_textbook_test(study):
    traits, y = study
    traits.loc[:4, "weight"] = np.nan
    table = results(traits.drop(columns="mouse"), y)
    assert table.index.tolist() == [
        "sex=M",
        "time",
        "time=Day0",
        "time=Day4",
        "time=Day10",
        "weight",
    ]
    for name, x in {"weight": traits["weight"].dropna(), "sex=M": traits["sex"] == "M"}.items():
        expected = (len(x), *stats.pearsonr(x.astype(float), y[x.index]))
        assert tuple(table.loc[name, ["n", "cor", "p"]]) == pytest.approx(expected)
    groups = [group for _, group in y.groupby(traits["time"])]
    assert tuple(table.loc["time", ["f", "p"]]) == pytest.approx(tuple(stats.f_oneway(*groups)))
    np.testing.assert_allclose(table["fdr"], stats.false_discovery_control(table["p"]))


@given(st.lists(st.floats(0, 1), min_size=1), st.integers(0, 5))
def test_fdr_counts_the_tests_that_are_left_out(p, more):
    expected = stats.false_discovery_control(p + [1] * more)[: len(p)]
    np.testing.assert_allclose(
        benjamini_hochberg(np.array(p), len(p) + more), expected, atol=1e-300
    )


def test_a_formula_gives_type_two_tests(study):
    traits, y = study
    expected = anova_lm(smf.ols("y ~ weight + sex*time", traits.assign(y=y)).fit(), typ=2)
    traits = traits.rename(columns={"weight": "body wt."})
    table = results(traits, y, formula="ME ~ body wt. + Sex*time", subject="none")
    names = {"body wt.": "weight", "sex=M": "sex", "time": "time", "sex:time": "sex:time"}
    np.testing.assert_allclose(
        table.loc[list(names), "p"], expected.loc[list(names.values()), "PR(>F)"]
    )
    assert table["kind"].tolist() == ["numeric", "binary", "factor", "interaction"]


def test_adjusted_covariates_enter_every_model(study):
    traits, y = study
    table = results(traits.drop(columns="mouse"), y, adjusted=["time"])
    fit = smf.ols("y ~ time + weight", traits.assign(y=y)).fit()
    assert table.index.tolist() == ["sex=M", "weight"]
    assert table.loc["weight", "p"] == pytest.approx(fit.pvalues["weight"])


def test_repeated_subjects_get_a_random_intercept(study):
    traits, y = study
    fit = smf.mixedlm("y ~ sex + weight", traits.assign(y=y), groups="mouse").fit(method="powell")
    covariance = fit.scale * np.eye(50) + fit.cov_re.iloc[0, 0] * np.equal.outer(
        *[traits["mouse"].to_numpy()] * 2
    )
    x = fit.model.exog
    f = fit.fe_params**2 / np.diag(np.linalg.inv(x.T @ np.linalg.solve(covariance, x)))
    table = results(traits, y, formula="sex + weight")
    np.testing.assert_allclose(table["f"], f.iloc[1:], rtol=2e-3)
    renamed = traits.rename(columns={"mouse": "m"})
    for options in ({"formula": "(1|m) + sex + weight"}, {"formula": "sex+weight", "subject": "m"}):
        np.testing.assert_allclose(results(renamed, y, **options)["p"], table["p"])


def test_balanced_subjects_give_the_exact_t_tests():
    random = np.random.default_rng(1)
    y = random.normal(size=(12, 2)) + random.normal(0, 2, (12, 1))
    rows = [(f"p{n}", "AB"[n % 2], side) for n in range(12) for side in "LR"]
    traits = pd.DataFrame(rows, columns=["Patient ID", "arm", "side"])
    table = results(traits, y.ravel())
    between = stats.ttest_ind(y[::2].mean(axis=1), y[1::2].mean(axis=1))
    for name, exact in {"arm=B": between, "side=R": stats.ttest_rel(*y.T)}.items():
        assert tuple(table.loc[name, ["p", "df2"]]) == pytest.approx((exact.pvalue, exact.df), 1e-4)


def test_a_trait_with_one_subject_a_level_is_not_tested():
    traits = pd.DataFrame({"who": list("ab") * 9, "arm": list("xy") * 9, "age": np.arange(18.0)})
    journal = Journal()
    table = results(traits, np.cos(np.arange(18)), journal=journal, subject="who")
    assert table.index.tolist() == ["age"]
    assert journal.decisions[-1].value == ["arm=y"]


@pytest.mark.parametrize("labels", [float, "z{}".format])
def test_subjects_under_an_unknown_name_draw_a_warning(labels):
    traits = pd.DataFrame(
        {"zebra": [labels(n // 2) for n in range(21)], "dose": np.arange(21.0) % 7}
    )
    journal = Journal()
    results(traits, np.sin(np.arange(21)), journal=journal)
    assert [(d.topic, d.value) for d in journal.decisions if d.warning] == [
        ("possible_subjects", ["zebra"])
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"formula": "sex + tisue"}, "`formula` names tisue, .* columns mouse, sex, time, weight"),
        ({"formula": "sex + (1|rat)"}, "`formula` names rat"),
        ({"formula": "sex + (time|mouse)"}, "no random effect but one intercept"),
        ({"formula": "sex + (time"}, "Give terms such as"),
        ({"formula": "log(weight)"}, "Give terms such as"),
        ({"traits": "sex,age"}, "`traits` names age"),
        ({"subject": "rat"}, "`subject` names rat"),
    ],
    ids=str,
)
def test_mistakes_are_named(study, options, message):
    with pytest.raises(gw.GenewireError, match=message):
        results(*study, **options)


@pytest.mark.parametrize("options", [{"formula": "age"}, {"gene_sets": {"a": ["x"]}}], ids=str)
def test_mistakes_stop_before_the_heavy_work(example, options):
    class Watcher(gw.Observer):
        def progressed(self, label, done, total):
            pytest.fail(f"{label} has begun")

    for function in (gw.find_modules, gw.run):
        with pytest.raises(gw.GenewireError, match="names"):
            function(example.expression, observer=Watcher(), **options)


def test_tables_of_a_run_follow_their_definitions(example):
    table = example.expression.iloc[::2].copy()
    table.iloc[::7, ::9] = np.nan
    traits = pd.DataFrame({"size": table.iloc[0], "arm": ["drug", "placebo"] * 40}).iloc[::-1]
    result = gw.find_modules(table, samples=traits, hub_count=3)
    assert set(result.traits["module"]) == set(result.modules["module"]) - {0}
    coded = {"size": traits["size"], "arm=drug": (traits["arm"] == "drug").astype(float)}
    for name, trait in coded.items():
        np.testing.assert_allclose(result.gene_significance[name], table.T.corrwith(trait))
    first = result.modules.query("module == 1")["kme"].abs().nlargest(3)
    assert result.hubs["gene"].head(3).tolist() == first.index.tolist()
    assert result.samples["arm"].tolist() == ["drug", "placebo"] * 40
    assert not any(decision.warning for decision in result.record.decisions)


def test_a_giant_module_is_explained():
    random = np.random.default_rng(0)
    values = random.normal(size=(200, 12)) + random.normal(0, 12, (200, 1)) * np.tile([0, 1], 6)
    table = pd.DataFrame(values).add_prefix("gene", axis=0).add_prefix("sample")
    traits = pd.DataFrame({"sample": table.columns, "organ": ["liver", "lung"] * 6})
    said = messages(gw.find_modules(table, samples=traits, power=6))["giant_module"]
    assert all(
        part in said for part in ("follows organ", "12 samples are too few", "--adjust organ")
    )
    adjusted = gw.find_modules(table, samples=traits, power=6, adjust="organ")
    assert "dominant_component" not in messages(adjusted)


def test_noise_is_called_noise():
    table = np.random.default_rng(0).normal(size=(300, 60))
    result = gw.find_modules(table, genes_in="rows", gene_sets={"a": [f"G{n}" for n in range(9)]})
    assert "pure noise" in messages(result)["no_modules"]
    assert result.hubs.empty
    assert result.enrichment is None


def test_liver_traits_equal_wgcnas(data):
    result = gw.find_modules(
        data / "liver/LiverFemale3600_134samples.csv.gz",
        samples=data / "liver/ClinicalTraits.csv",
        power=6,
    )
    folder = data / "reference/wgcna/liver"
    labels = read_tsv(folder / "unsigned_pearson_labels.tsv").iloc[:, 1]
    ours = result.modules["module"].groupby(labels).first()
    expected = read_tsv(folder / "unsigned_pearson_module_trait.tsv.gz").drop(0).rename(index=ours)
    expected = expected.set_index("trait", append=True)[["n", "cor", "p"]]
    table = result.traits.set_index(["module", "trait"])
    np.testing.assert_allclose(table.loc[expected.index, expected.columns], expected, atol=1e-8)
    assert not {"Number", "Mouse_ID", "DOB", "comments"} & set(decided(result, "traits"))


@pytest.mark.parametrize("name", ["liver", "all2000"])
@pytest.mark.parametrize("configuration", ["unsigned_pearson", "signed_bicor"])
def test_correlations_with_wgcnas_eigengenes(data, name, configuration):
    folder = data / "reference/wgcna" / name
    traits = read_tsv(folder / "input_traits.tsv").astype(float)
    eigengenes = read_tsv(folder / f"{configuration}_eigengenes.tsv.gz").loc[traits.index]
    modules = eigengenes.columns.str[2:].astype(int).to_numpy()
    plan = plan_traits(traits, (), InterpretOptions(), Journal())
    table = module_traits(plan, eigengenes.to_numpy(), modules).set_index(["module", "trait"])
    expected = read_tsv(folder / f"{configuration}_module_trait.tsv.gz", index_col=[0, 1])
    columns = ["n", "cor", "p"]
    np.testing.assert_allclose(table.loc[expected.index, columns], expected[columns], atol=1e-8)


def test_tissue_dominates_the_rna_seq_table(data):
    folder = data / "rnaseq"
    result = gw.find_modules(
        folder / "GSE96870_counts.csv.gz", samples=folder / "GSE96870_samples.csv", top_genes=400
    )
    said = {
        topic: decided(result, topic) for topic in ("transform", "subject", "dominant_component")
    }
    assert list(said.values()) == ["counts", "mouse", "tissue"]
    assert decided(result, "traits") == ["sex", "infection", "time", "tissue"]
    assert result.traits["df2"].max() < 24
