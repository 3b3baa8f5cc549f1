import inspect
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from scipy.cluster import hierarchy

import genewire as gw
from genewire import plot
from genewire.api.output import save_figure
from genewire.api.validation import evaluate
from genewire.model.labels import color_names
from genewire.report.canvas import figures_of
from genewire.report.figures import FIGURES
from genewire.report.graphs import spring_layout
from genewire.report.names import _palette, module_styles
from genewire.report.options import FigureKeywords
from studies import AWKWARD, awkward_study
from support import with_tables


@pytest.fixture(scope="module")
def study():
    return awkward_study()


def texts_in(svg):
    return [node.text for node in ElementTree.parse(svg).iterfind(".//{*}text")]


def test_each_figure_is_public_documented_and_has_its_flags():
    manual = (Path(__file__).parents[2] / "docs" / "report.md").read_text("utf-8")
    keywords = {k for f in FIGURES.values() for k in list(inspect.signature(f).parameters)[2:]}
    assert sorted(FIGURES) == plot.__all__
    assert sorted(FIGURES) == sorted(re.findall(r"^\| `(\w+)` \|", manual, re.MULTILINE))
    assert keywords == {field.name for field in fields(FigureKeywords)}


def test_figures_draw_on_given_axes_and_change_no_settings(study):
    before = matplotlib.rcParams.copy()
    for name in figures_of(study):
        ax = Figure().add_subplot()
        assert FIGURES[name](study, ax) is ax.figure
        assert ax.has_data(), name
    assert matplotlib.rcParams.copy() == before


def test_pyplot_is_never_loaded():
    code = "import sys, genewire.plot; sys.exit('matplotlib.pyplot' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_jupyter_gets_an_image(study):
    assert plot.power(study)._repr_png_().startswith(b"\x89PNG")


def test_the_dendrogram_is_scipys_above_each_genes_colour(study):
    ax = plot.dendrogram(study).axes[0]
    x, y = (np.reshape(values, (-1, 5)) for values in ax.lines[0].get_data())
    known = hierarchy.dendrogram(study.tree.to_numpy(float), no_plot=True)
    expected = np.c_[(np.array(known["icoord"])[:, 1:3] - 5) / 10, np.array(known["dcoord"])[:, 1]]
    assert sorted(np.c_[x[:, 1:3], y[:, 1]].round(6).tolist()) == sorted(expected.round(6).tolist())
    colors = study.modules.sort_values("leaf")["color"].map(_palette())
    assert [to_hex(color) for color in ax.images[0].get_array()[0]] == colors.tolist()


def test_concepts_are_drawn_against_their_analogues_without_the_unassigned(study):
    drawn = plot.concepts(study, concept="heterogeneity").axes[0].collections[0].get_offsets()
    expected = study.concepts.drop(0)[["heterogeneity_cf_app", "heterogeneity"]]
    np.testing.assert_array_equal(drawn, expected)


def test_each_trait_cell_is_under_its_own_labels(study):
    ax = plot.traits(study).axes[0]
    traits = [label.get_text() for label in ax.get_xticklabels()]
    modules = [int(label.get_text().split()[0]) for label in ax.get_yticklabels()]
    for test in study.traits.itertuples():
        image = ax.images[int(test.df1 > 1)].get_array()
        assert image[modules.index(test.module), traits.index(test.trait)] == test.cor


def test_a_modules_overlap_is_below_and_its_approximation_above(study):
    image = plot.module_overlap(study, module="turquoise").axes[0].images[0].get_array()
    pairs = study.pair_concepts
    hubs = study.gene_concepts.query("module == 1")["connectivity"].nlargest(2).index
    pair = pairs[pairs["source"].isin(hubs) & pairs["target"].isin(hubs)].iloc[0]
    assert (image[1, 0], image[0, 1]) == (pair["overlap"], pair["overlap_expected"])


def test_the_histogram_counts_each_pair_and_marks_theta(table):
    table.iloc[3] = 1.0
    matrix, network = gw.associate(table, measure="dcor"), gw.infer(table, method="dcntc")
    pairs = matrix.matrix.to_numpy()[np.triu_indices(len(table), 1)]
    counts = np.histogram(pairs[np.isfinite(pairs)], 10, (0, 1))[0]
    ax = plot.histogram(matrix, theta=network).axes[0]
    np.testing.assert_allclose(
        [bar.get_height() for bar in ax.patches], 100 * counts / counts.sum()
    )
    assert ax.lines[0].get_xdata()[0] == pytest.approx(counts.argmax() / 10)
    assert plot.histogram(matrix, theta=0.35).axes[0].lines[0].get_xdata()[0] == 0.35
    with pytest.raises(gw.GenewireError, match="has no θ"):
        plot.histogram(matrix, theta=gw.infer(table, method="symmetric-n"))


def test_the_degree_line_passes_through_an_exact_power_law(study):
    stars = [degree for degree, count in {1: 16, 2: 4, 4: 1}.items() for _ in range(count)]
    rows = [(f"r{i}", f"t{i}.{j}", True) for i, degree in enumerate(stars) for j in range(degree)]
    edges = pd.DataFrame(rows, columns=["source", "target", "directed"])
    line = plot.degrees(with_tables(study, edges=edges), degree="out").axes[0].lines[0]
    np.testing.assert_allclose(line.get_xydata(), [[1, 16 / 21], [4, 1 / 21]], rtol=1e-4)


def test_the_true_and_the_inferred_network_share_a_layout():
    columns = ["source", "target", "weight"]
    inferred = pd.DataFrame([("a", "b", 3), ("b", "c", 2), ("a", "d", 1)], columns=columns)
    truth = pd.DataFrame([("a", "b", 1), ("b", "c", 1), ("c", "d", 1)], columns=columns)
    scores = evaluate(inferred, truth, directed=False)
    true, found = (plot.comparison(scores, show=show).axes[0] for show in ("true", "inferred"))
    assert true.get_legend_handles_labels()[1] == ["Found (2)", "Missed (1)"]
    assert found.get_legend_handles_labels()[1] == ["Found (2)", "False (1)"]
    assert (true.collections[-1].get_offsets() == found.collections[-1].get_offsets()).all()
    curve, chance = plot.precision_recall(scores).axes[0].lines
    assert [2 / 3, 1] in curve.get_xydata().tolist()
    assert chance.get_ydata()[0] == 3 / 6
    assert [0, 2 / 3] in plot.roc(scores).axes[0].lines[0].get_xydata().tolist()


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 20)), min_size=1), st.randoms())
def test_a_layout_is_bounded_apart_and_free_of_edge_order(pairs, random):
    places = spring_layout(pd.DataFrame(pairs, columns=["source", "target"]))
    random.shuffle(pairs)
    assert places.equals(spring_layout(pd.DataFrame(pairs, columns=["source", "target"])))
    assert (places.abs() <= 1).all(axis=None)
    assert not places.round(2).duplicated().any()


def test_every_module_has_a_colour_and_given_names_are_kept(study):
    assert {name.partition(".")[0] for name in color_names(1000)} == _palette().keys()
    named = with_tables(study, concepts=pd.DataFrame(index=[0, 7, "green", "$x$"]))
    styles = module_styles(named)
    assert [style.name for style in styles.values()] == ["unassigned", "7", "green", "$x$"]
    assert styles["green"].color == "#00ff00"


@pytest.mark.parametrize("name", ["module_network", "traits", "eigengenes"])
def test_names_are_drawn_literally(study, name, tmp_path):
    save_figure(study, figure=name, output=tmp_path / "figure.svg")
    names = study.samples.index if name == "eigengenes" else AWKWARD
    assert set(names) <= set(texts_in(tmp_path / "figure.svg"))


def test_a_saved_result_gives_each_format_and_the_same_bytes_under_any_settings(table, tmp_path):
    gw.infer(table, method="symmetric-n", output=tmp_path / "edges.tsv")
    for suffix, start in {"svg": b"<?xml", "PDF": b"%PDF", "png": b"\x89PNG"}.items():
        path, options = tmp_path / f"a.{suffix}", {"figure": "degrees", "dpi": 40}
        save_figure(tmp_path / "edges.tsv", output=path, **options)
        first = path.read_bytes()
        with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black"}):
            save_figure(tmp_path / "edges.tsv", output=path, **options)
            assert matplotlib.rcParams["text.usetex"]
        assert first.startswith(start)
        assert path.read_bytes() == first
    assert list(save_figure(tmp_path / "edges.tsv").figures) == ["network", "degrees"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"figure": "tree"}, "offers: .*dendrogram"),
        ({}, "Give `figure`"),
        ({"figure": "histogram"}, "needs the table matrix"),
        ({"figure": "power", "module": 2}, "`module` has no meaning for power"),
        ({"figure": "module_network", "module": 99}, "no module 99"),
        ({"figure": "module_overlap", "module": 2}, "pair_concepts=2"),
        ({"figure": "concepts", "concept": "size"}, "`concept` must be"),
        ({"figure": "network", "top": 5000}, "`top` must be"),
        ({"figure": "power", "output": "a.jpg"}, r"saved as \.svg"),
        ({"figure": "power", "output": "mine.svg"}, "genewire did not write it"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(study, options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.svg").write_text("mine")
    with pytest.raises(gw.GenewireError, match=message):
        save_figure(study, **{"output": "a.svg", **options})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"mine.svg": "mine"}
