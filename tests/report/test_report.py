import os
import re
import shutil
from dataclasses import replace
from html import unescape

import numpy as np
import pandas as pd
import pytest

import genewire as gw
from genewire.inference.catalogue import METHODS
from genewire.report import findings, listings, methods
from genewire.report.methods import SOURCES
from genewire.report.page import write_report
from studies import AWKWARD, awkward_study
from support import with_tables

playwright_api = pytest.importorskip("playwright.sync_api")

WARNING = gw.Decision("topic", None, "Mind <this>.", "--power", warning=True)


@pytest.fixture(scope="module")
def study():
    study = awkward_study()
    return replace(
        study, record=replace(study.record, decisions=(*study.record.decisions, WARNING))
    )


@pytest.fixture(scope="module")
def report(study, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    write_report(study, path)
    return path


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no chromium on PATH")
    with playwright_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def page(browser, report):
    """The open report. The test fails if it logs anything or asks for any other resource."""
    page, events = browser.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, events.append)
    page.on("request", lambda request: events.append(request.url))
    page.goto(report.as_uri())
    yield page
    page.close()
    assert events == [report.as_uri()]


def sections_of(result, tmp_path):
    write_report(result, path := tmp_path / "report.html")
    found = re.findall(r'<section id="(\w+)">(.*?)</section>', path.read_text("utf-8"), re.DOTALL)
    return {name: unescape(body) for name, body in found}


def test_searching_finds_each_gene_as_it_is_written(page, study):
    for gene in (*AWKWARD, "gene11"):
        page.fill("#genes input", f" {gene.upper()}")
        cells = page.locator("#genes tbody tr:first-child td").all_text_contents()
        assert cells[0] == gene
        assert cells[1].endswith(study.modules["color"][gene])
        assert float(cells[2]) == pytest.approx(study.modules["kme"][gene], abs=1e-3)
    page.fill("#genes input", "no such gene")
    playwright_api.expect(page.locator("#genes output")).to_have_text("No match")
    page.fill("#edges input", AWKWARD[0])
    count = study.edges[["source", "target"]].eq(AWKWARD[0]).sum().sum()
    playwright_api.expect(page.locator("#edges output")).to_contain_text(f"of {count}")


def test_sorting_and_paging(page, study):
    first, order = page.locator("#genes td").first, study.modules["kme"].sort_values().index
    page.click("#genes th:has-text('kME') button")
    playwright_api.expect(first).to_have_text(order[-1])
    page.click("#genes th:has-text('kME') button")
    playwright_api.expect(first).to_have_text(order[0])
    page.click("#genes [aria-label='Next page']")
    playwright_api.expect(first).to_have_text(order[15])


def test_the_page_is_whole_literal_and_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    links = page.evaluate("[...document.querySelectorAll('a[href^=\"#\"]')].map(a => a.hash)")
    assert all(page.locator(link).count() == 1 for link in links)
    assert page.locator("nav a").count() == 13
    assert set(AWKWARD) <= set(page.locator("#modules .genes span").all_text_contents())
    playwright_api.expect(page.locator("#enrichment tbody")).to_contain_text("<b>third</b>")
    playwright_api.expect(page.locator("section:first-of-type .warning").last).to_contain_text(
        WARNING.message
    )
    with page.expect_download() as saved:
        page.locator("#tree a.save").first.click()
    assert saved.value.suggested_filename == "dendrogram.svg"


def test_the_findings_tell_what_was_planted(study):
    told = " ".join(f"{finding.headline} {finding.detail}" for finding in findings.of(study))
    assert "fall into 3 modules" in told
    assert "Module 2 blue falls with weight" in told
    assert "Module 3 brown is rich in <b>third</b> (20 genes" in told


def test_the_methods_give_the_parameters_and_cite_each_source_once(study):
    text, sources = methods.paragraph(study)
    for part in ("120 genes in 40 samples", "power 6", "Asymmetric-N", "3 candidate regulators"):
        assert part in text
    assert re.findall(r"\[(\d+)\]", text) == [str(n + 1) for n in range(len(sources))]
    assert METHODS.keys() - SOURCES.keys() <= {"auto"}


@pytest.mark.parametrize("drop_chance", [False, True])
def test_the_methods_say_that_modules_were_dissolved_only_if_they_were(drop_chance):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 8))).add_prefix("s")
    result = gw.find_modules(noise.add_prefix("g", axis=0), power=6, drop_chance=drop_chance)
    assert "chance_modules" in {decision.topic for decision in result.record.decisions}
    assert ("were dissolved" in methods.paragraph(result).text) is drop_chance


def test_a_network_alone_has_only_its_sections_and_hides_folders(table, tmp_path):
    (folder := tmp_path / "my private data").mkdir()
    table.to_csv(folder / "table.csv")
    table.T.iloc[1:, :1].to_csv(folder / "traits.csv")
    network = gw.infer(folder / "table.csv", samples=folder / "traits.csv", method="dcntc")
    sections = sections_of(network, tmp_path)
    assert list(sections) == ["findings", "network", "edges", "methods"]
    assert "table.csv" in sections["methods"]
    assert "Not in traits.csv" in sections["findings"]
    assert "private" not in (tmp_path / "report.html").read_text("utf-8")


def test_a_study_that_found_nothing_says_so(tmp_path):
    noise = np.random.default_rng(0).normal(size=(60, 30))
    study = gw.run(noise, genes_in="rows", method="relevance", edge_threshold=0.99, power=12)
    sections = sections_of(study, tmp_path)
    assert list(sections) == ["findings", "samples", "power", "tree", "genes", "methods"]
    assert "No modules were found" in sections["findings"]
    assert "No edges were found" in sections["findings"]


def test_modules_of_a_given_network_need_no_expression(tmp_path):
    cliques = [(f"{c}{i}", f"{c}{j}") for c in "ab" for i in range(22) for j in range(i)]
    network = pd.DataFrame([*cliques, ("a0", "b0")], columns=["source", "target"])
    sections = sections_of(gw.find_modules(network=network), tmp_path)
    assert list(sections) == ["findings", "tree", "modules", "concepts", "genes", "methods"]
    assert "eigengene" not in sections["methods"].partition("<ol>")[0]


def test_modules_that_the_user_named_have_no_unassigned_genes_to_report(table, tmp_path):
    modules = dict(zip(table.index, ["<a>", "$b$"] * 15, strict=True))
    sections = sections_of(gw.network_concepts(table, modules=modules, power=3), tmp_path)
    assert list(sections) == ["findings", "modules", "concepts", "methods"]
    assert "unassigned" not in sections["findings"]
    assert "power 3" in sections["methods"]


def test_a_finding_says_when_genes_run_against_their_module(study):
    genes = study.modules.assign(kme=0.9)
    assert "though" not in list(findings.of(with_tables(study, modules=genes)))[1].detail
    genes.loc[genes.index[genes["module"] == 2][:10], "kme"] = -0.9
    share = 10 / (genes["module"] == 2).sum()
    told = list(findings.of(with_tables(study, modules=genes)))[1].detail
    assert f"though {share:.0%} of its genes go the other way" in told


def test_genes_set_aside_are_listed_last_and_not_as_unassigned(table):
    table.iloc[0] = 1.0
    gene, module, *_ = listings.gene_listing(gw.find_modules(table, power=2))
    assert gene["names"][gene["values"][-1]] == table.index[0]
    assert [module["names"][code] for code in module["values"]].count("set aside") == 1
    assert module["names"][module["values"][-1]] == "set aside"


def test_genes_go_by_their_symbols(study):
    named = with_tables(
        study, modules=study.modules.assign(symbol=pd.Series({"gene40": "Abc1", "gene70": "0"}))
    )
    leading = list(findings.of(named))[-1].detail
    assert "Abc1 (" in leading
    assert "gene70 (" in leading
    assert set(listings.gene_listing(named)[1]["names"]) == {"Abc1", ""}
    assert "Abc1" in [
        text.get_text() for text in gw.plot.module_network(named, module=2).axes[0].texts
    ]


def test_edges_can_be_searched_by_their_symbols(example, tmp_path):
    table = example.expression[::4]
    table.assign(symbol=table.index.str.lower() + "x").to_csv(tmp_path / "table.csv")
    source, symbol, *_ = listings.edge_listing(gw.run(tmp_path / "table.csv", output=tmp_path))
    pairs = zip(source["values"], symbol["values"], strict=True)
    assert {symbol["names"][b].removeprefix(source["names"][a].lower()) for a, b in pairs} == {"x"}


def test_a_long_edge_list_is_cut_and_says_so(study, tmp_path, monkeypatch):
    monkeypatch.setattr(listings, "MOST_ROWS", 10)
    network = gw.Network(record=study.record, edges=study.edges)
    assert f"The best 10 of {len(study.edges)} edges" in sections_of(network, tmp_path)["edges"]
    assert {len(column["values"]) for column in listings.edge_listing(network)} == {10}


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (1200, "1,200"),
        (0.5, "0.50"),
        (-12.3, "−12"),
        (99.7, "100"),
        (2e-15, "2.0e−15"),
        (np.nan, "—"),
    ],
)
def test_numbers(value, shown):
    assert listings.number(value) == shown
