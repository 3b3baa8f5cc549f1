import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import genewire as gw
from genewire.association.catalogue import MEASURES
from genewire.cli.app import app
from genewire.cli.commands import COMMANDS
from genewire.inference.catalogue import METHODS
from genewire.model.messages import flag

ROOT = Path(__file__).parents[1]
PATHS = {path.name: path for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
PAGES = {name: path.read_text("utf-8") for name, path in sorted(PATHS.items())}
SELF_CONTAINED = ("tutorial.md", "evaluation.md")
"""Pages that make the files that their commands read."""


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if "```python" in text])
def test_snippets_run(page, tmp_path, monkeypatch, capsys):
    if "import anndata" in PAGES[page]:
        pytest.importorskip("anndata")
    monkeypatch.chdir(tmp_path)
    for snippet, command in re.findall(
        r"```python\n(.*?)```|^    genewire (.*?)$", PAGES[page], re.S | re.M
    ):
        if snippet:
            exec(snippet, {})
            assert capsys.readouterr().out
        elif page in SELF_CONTAINED:
            result = CliRunner().invoke(app, command, catch_exceptions=False)
            assert result.exit_code == 0, result.output


@pytest.mark.parametrize("page", PAGES)
def test_commands_parse_and_links_lead_somewhere(page):
    commands = get_command(app).commands
    for name, rest in re.findall(r"^ *genewire ([a-z]+) (\S+.* -.*)$", PAGES[page], re.M):
        if name in commands:
            commands[name].make_context(name, shlex.split(rest, comments=True))
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = PATHS[page].parent / (target or page)
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_every_measure_and_method_is_described():
    for name in (*MEASURES, *METHODS):
        assert f"| `{name}` |" in PAGES["methods.md"]


def test_every_flag_in_the_manual_exists():
    declared = {flag(name) for command in COMMANDS for name in command.takes.names()}
    declared |= {name.replace("--", "--no-", 1) for name in declared}
    manual = " ".join(text for name, text in PAGES.items() if name != "benchmarks.md")
    assert set(re.findall(r"--[a-z][a-z-]+", manual)) - declared <= {
        "--help",
        "--help-all",
    }


def test_the_reference_lists_every_public_name():
    index = (ROOT / "docs/reference/index.rst").read_text("utf-8")
    assert set(re.findall(r"^   (\w+)$", index, re.M)) == set(gw.__all__) - {"__version__"}
