"""Decisions, warnings and progress, as a Python program gets them."""

import io
import logging
import sys
import warnings

import pytest

import genewire as gw
from genewire import console


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


def test_decisions_are_logged_and_warnings_point_to_the_call(table, caplog, capsys):
    with caplog.at_level(logging.INFO, "genewire"), pytest.warns(gw.GenewireWarning) as warned:
        result = gw.find_modules(table)
    decisions = result.record.decisions
    assert caplog.messages == [str(d) for d in decisions if not d.warning]
    assert [str(w.message) for w in warned] == [str(d) for d in decisions if d.warning]
    assert {w.filename for w in warned} == {__file__}
    assert caplog.messages[0].endswith("[`genes_in`]")
    assert capsys.readouterr() == ("", "")


def test_a_later_step_does_not_repeat_an_earlier_one(table, caplog):
    prepared = gw.prepare(table)
    with caplog.at_level(logging.INFO, "genewire"):
        gw.adjacency(prepared, power=6)
    assert caplog.messages == []


@pytest.mark.parametrize("silence", [{"quiet": True}, {"observer": gw.Observer()}])
def test_all_of_it_can_be_turned_off(table, caplog, monkeypatch, silence):
    monkeypatch.setattr(sys, "stderr", Terminal())
    with caplog.at_level(logging.INFO, "genewire"), warnings.catch_warnings(action="error"):
        result = gw.stability(gw.run(example=True, **silence), resamples=4, **silence)
        gw.find_modules(table, **silence)
    assert (caplog.messages, sys.stderr.getvalue()) == ([], "")
    assert result.record.decisions


@pytest.mark.parametrize("stream", [Terminal, Notebook, io.StringIO])
def test_someone_who_watches_sees_progress_and_decisions(example, monkeypatch, capsys, stream):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(console, "_NOTEBOOK_DELAY_SECONDS", 0)
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    gw.find_modules(example.expression)
    shown, is_watched = sys.stderr.getvalue(), stream is not io.StringIO
    assert ("Network concepts:   0%" in shown, "Power " in shown) == (is_watched, is_watched)
    assert capsys.readouterr().out == ""
