"""The ``genewire`` command: decisions on standard output, progress, and a prompt Ctrl-C."""

import inspect
import io
import os
import signal
import socket
import sys
import threading
import time
from contextlib import closing
from typing import Annotated, Any

import typer

import genewire
from genewire.cli.commands import COMMANDS, Command, SectionedCommand, flag_options, parameters_of
from genewire.console import ProgressBar
from genewire.model.messages import Decision, GenewireError, Observer

_USER_MISTAKE = 2

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

_GRACE_SECONDS = 1.2
_INTERRUPTED = 130


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"genewire {genewire.__version__}")
        raise typer.Exit


@app.callback(epilog="Try it: genewire run --example -o out")
def _main(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    """Gene regulatory networks and co-expression modules from an expression matrix."""


def _execute(command: Command, quiet: bool, keywords: dict[str, Any]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name must not crash an ASCII terminal
        sys.stdout.reconfigure(errors="replace")
    start = time.perf_counter()
    try:
        with closing(Terminal()) as terminal:
            observer = Observer() if quiet else terminal
            result = getattr(genewire, command.function)(observer=observer, **keywords)
    except GenewireError as error:
        typer.echo(f"Error: {error.message}", err=True)
        raise typer.Exit(_USER_MISTAKE) from None
    if not quiet:
        say("\n".join(result.summary()))
        if output := keywords.get("output"):
            say(f"Saved to {output} in {time.perf_counter() - start:.1f} s")


def register(command: Command) -> None:
    def execute(quiet: bool, help_all: bool, **keywords: Any) -> None:
        _execute(command, quiet, keywords)

    parameters = parameters_of(command)
    execute.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    execute.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    example = f"Example: genewire {command.name} {command.example}"
    kind = type(command.name, (SectionedCommand,), {"options": flag_options(command)})
    app.command(
        command.name, cls=kind, help=command.takes.__doc__, epilog=example, no_args_is_help=True
    )(execute)


for _command in COMMANDS:
    register(_command)


def say(text: str) -> None:
    """Print at once, so that a log is current. Work goes on if the reader has gone."""
    try:
        print(text, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class Terminal(ProgressBar):
    """Prints each decision, with the flag that overrides it."""

    def decided(self, decision: Decision) -> None:
        self.clear()
        override = f" [{decision.option}]" if decision.option else ""
        say(("Warning: " if decision.warning else "") + decision.message + override)


def stop_soon_after_ctrl_c() -> None:
    """Python unwinds and tidies up if it can. If a long kernel holds it up, the process just ends.

    That is safe, as results and checkpoints are made to survive a kill.
    """
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach())

    def watch() -> None:
        while signal.SIGINT not in receiver.recv(64):
            pass
        time.sleep(_GRACE_SECONDS)
        os._exit(_INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
