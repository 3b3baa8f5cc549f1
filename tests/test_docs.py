import re
from dataclasses import fields
from pathlib import Path

import pytest

from genewire.association.catalogue import MEASURES
from genewire.cli.commands import COMMANDS
from genewire.inference.catalogue import METHODS
from genewire.model.options import flag

ROOT = Path(__file__).parents[1]
PAGES = {
    path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if "```python" in text])
def test_python_snippets_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for snippet in re.findall(r"```python\n(.*?)```", PAGES[page], re.DOTALL):
        exec(snippet, {})
        assert capsys.readouterr().out


def test_every_measure_and_method_is_described():
    for name in (*MEASURES, *METHODS):
        assert f"| `{name}` |" in PAGES["methods.md"]


def test_every_flag_in_the_manual_exists():
    declared = {flag(field.name) for command in COMMANDS for field in fields(command.options)}
    declared |= {name.replace("--", "--no-", 1) for name in declared}
    manual = " ".join(text for name, text in PAGES.items() if name != "benchmarks.md")
    assert set(re.findall(r"--[a-z][a-z-]+", manual)) - declared <= {
        "--help",
        "--quiet",
    }
