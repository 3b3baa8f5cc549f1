"""``python -m genewire``."""

from genewire.cli.app import app

app(prog_name="genewire")
