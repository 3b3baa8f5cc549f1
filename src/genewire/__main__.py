"""The program's entry point: ``genewire`` and ``python -m genewire``."""

import gc
import os

from genewire.cli.app import app, stop_soon_after_ctrl_c


def main() -> None:
    # Importing pandas and Numba makes many objects that never become garbage. Scanning them, while
    # they load and again at exit, would take a good part of a small run.
    gc.set_threshold(200_000)
    os.environ["MPLBACKEND"] = "agg"  # a notebook passes on one that we may lack
    stop_soon_after_ctrl_c()
    try:
        app(prog_name="genewire")
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
