"""Every speed benchmark, one after another. On two cores they take about 40 minutes."""

import subprocess
import sys
from pathlib import Path

SCRIPTS = (
    "modules.py",
    "steps.py",
    "distance_correlation.py",
    "bicor.py",
    "edge_methods.py",
    "accuracy.py --parts time",
    "preservation.py",
    "large.py",
)


def main() -> None:
    for line in SCRIPTS:
        script, *arguments = line.split()
        print(f"\n## {line}\n", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(script), *arguments], check=True)


if __name__ == "__main__":
    main()
