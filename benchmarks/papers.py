"""The three papers' tables and figures: ours beside the printed ones."""

import argparse
from pathlib import Path

import paper_concepts
import paper_dcntc
import paper_ranks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", type=Path, default=Path("out"), help="the folder for the figures")
    folder = parser.parse_args().o
    folder.mkdir(parents=True, exist_ok=True)
    print("## DCNTC\n")
    paper_dcntc.main()
    print("\n## Network concepts\n")
    paper_concepts.main()
    print("\n## Asymmetric-N\n")
    paper_ranks.main(folder)


if __name__ == "__main__":
    main()
