import contextlib
import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from typer.testing import CliRunner

import genewire as gw
from genewire.cli.app import app
from genewire.cli.commands import COMMANDS
from genewire.model.messages import flag
from support import read_tsv

RUN_FILES = {"edges", "modules", "concepts", "gene_concepts", "eigengenes", "soft_threshold", "run"}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def genewire(line):
    return CliRunner().invoke(app, line, catch_exceptions=False)


def test_the_example(tmp_path):
    result = genewire("run --example -o out")
    assert result.exit_code == 0
    assert "simulated" in result.stdout
    assert "Modules: 5," in result.stdout
    assert result.stderr == ""
    written = json.loads((tmp_path / "out/run.json").read_bytes())["outputs"]
    assert {path.name for path in (tmp_path / "out").iterdir()} == {*written, "run.json"}
    assert {path.stem for path in (tmp_path / "out").iterdir()} >= RUN_FILES
    headers = {
        "edges": "source target weight sign directed",
        "modules": "gene module color kme connectivity conformity",
        "concepts": "module size factorizability density centralization heterogeneity clustering",
    }
    for name, columns in headers.items():
        assert (tmp_path / f"out/{name}.tsv").read_text().startswith(columns.replace(" ", "\t"))


def test_the_liver_file_as_it_is(data, tmp_path):
    result = genewire(["run", str(data / "liver/LiverFemale3600_134samples.csv.gz"), "-o", "out"])
    assert "3,600 genes × 134 samples" in result.stdout
    assert {path.stem for path in (tmp_path / "out").iterdir()} >= RUN_FILES
    expected = read_tsv(data / "reference/wgcna/liver/unsigned_pearson_labels.tsv")["merged"]
    assert read_tsv("out/modules.tsv")["module"].tolist() == expected.tolist()


def test_new_modules_keep_a_run_s_edges_but_nothing_that_names_the_old_ones(example, tmp_path):
    example.expression.to_csv("in.csv")
    genewire("run --example -o out")
    assert genewire("modules in.csv -o out").exit_code == 0
    left = {path.name for path in (tmp_path / "out").iterdir()}
    assert left & {"edges.tsv", "regulators.tsv", "report.html"} == {"edges.tsv"}


def test_each_command_s_example_works(example, tmp_path):
    example.expression.to_csv("expression.csv")
    (tmp_path / "tfs.txt").write_text("\n".join(example.regulators))
    example.expression.iloc[:, :40].to_csv("other.csv")
    example.edges.to_csv("gold.tsv", sep="\t", index=False)
    for command in COMMANDS:
        assert command.example in " ".join(genewire(f"{command.name} --help").stdout.split())
        result = genewire(f"{command.name} {command.example} --quiet")
        assert (result.exit_code, result.output) == (0, "")
    assert read_tsv("concepts/concepts.tsv").equals(read_tsv("out/concepts.tsv"))
    expected = gw.associate(example.expression, measure="dcor").matrix
    np.testing.assert_allclose(np.load("dcor.npy"), expected, atol=1e-6)


def with_cell(value):
    def change(table):
        table = table.astype(object)
        table.iloc[2, 3] = value
        return table.to_csv()

    return change


@pytest.mark.parametrize("command", ["run", "associate", "infer", "modules", "concepts"])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "in.csv: there is no such file"),
        (lambda table: "", "in.csv: the file is empty"),
        (with_cell("high"), "in.csv, line 4 (G0003), column 'sample4': 'high' is not a number"),
        (with_cell("-Inf"), "in.csv, line 4 (G0003), column 'sample4': the value is infinite"),
        (with_cell("1e999"), "in.csv, line 4 (G0003), column 'sample4'"),
        (lambda table: table.iloc[:, :3].to_csv(), "in.csv: too few samples. At least 4"),
        (lambda table: (0 * table).to_csv(), "in.csv: too few genes"),
    ],
    ids=["missing", "empty", "text", "infinity", "overflow", "three samples", "all constant"],
)
def test_bad_input(table, tmp_path, command, content, message):
    if content:
        (tmp_path / "in.csv").write_text(content(table))
    result = genewire(f"{command} in.csv -o out")
    assert result.exit_code == 2
    assert result.stderr.startswith("Error: " + message)
    assert result.stderr.count("\n") == 1
    assert {path.name for path in tmp_path.iterdir()} <= {"in.csv"}


def test_no_table():
    result = genewire("infer -o edges.tsv")
    assert (result.exit_code, "matrix is missing" in result.stderr) == (2, True)


def test_no_regulator_in_the_table(table, tmp_path):
    table.to_csv("in.csv")
    (tmp_path / "tfs.txt").write_text("MYC\nTP53\n")
    result = genewire("run in.csv --regulators tfs.txt -o out")
    assert result.exit_code == 2
    assert "tfs.txt: no regulator" in result.stderr
    assert "MYC, TP53; the table has G0001" in result.stderr
    assert not (tmp_path / "out").exists()


def test_constant_genes_are_reported_by_their_literal_names(table):
    table.loc["[bold]x[/]"] = 1
    table.to_csv("in.csv")
    assert "constant: 1 gene ([bold]x[/])" in genewire("infer in.csv -o edges.tsv").stdout


def test_a_reader_that_leaves_early_loses_nothing(tmp_path):
    command = [sys.executable, "-m", "genewire", "run", "--example", "-o", "out"]
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        assert b"simulated" in process.stdout.readline()
        process.stdout.close()
    assert process.returncode == 0
    assert (tmp_path / "out/report.html").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_bars():
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "genewire", "run", "--example", "-o", "out"]
    environment = os.environ | {"TERM": "xterm"}
    shown = b""
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=environment) as process:
        os.close(terminal)
        with open(screen, "rb", buffering=0) as output, contextlib.suppress(OSError):  # noqa: PTH123
            while chunk := output.read(4096):
                shown += chunk
    assert process.returncode == 0
    assert b"Network concepts" in shown
    assert b"0%" in shown
    assert b"Saved to out" in shown


def test_help_begins_with_the_main_options_and_shows_the_rest_on_request():
    short, whole = (genewire(f"run {asked}").stdout for asked in ("--help", "--help-all"))
    main = short.partition("Main options:")[2].partition("More options")[0]
    described = re.findall(r"^  (?:-\w, )?(--[a-z-]+)", main, re.MULTILINE)
    assert {"--samples", "--regulators", "--power"} <= set(described)
    assert len(described) <= 20
    assert "Dynamic tree cut: --tree-cut" in short
    assert "--min-abs-gap" not in short
    for command in COMMANDS:
        text = genewire(f"{command.name} --help-all").stdout
        assert all(flag(name) in text for name in set(command.takes.names()) - {"observer"})
    assert "Topological overlap matrix (TOM):\n  --overlap-type" in whole


def test_errors_name_flags():
    result = genewire("run --example --no-pam --pam-medoids -o out")
    assert result.stderr == "Error: --pam-medoids has no effect with --no-pam.\n"
