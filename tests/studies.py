"""A small study with every table, for the tests of figures and of the report."""

from functools import cache

import numpy as np
import pandas as pd

import genewire as gw

AWKWARD = ["</script><script>", "$x$", "$\\frac{$", "=1+1", "_under", "基因", 'Ген & "α"']


@cache
def awkward_study():
    """Its first hubs, its samples and its traits have the names in `AWKWARD`."""
    rng = np.random.default_rng(0)
    signals = rng.normal(size=(3, 40))
    blocks = [
        signal + np.linspace(0.1, 0.8, size)[:, None] * rng.normal(size=(size, 40))
        for signal, size in zip(signals, (40, 30, 25), strict=True)
    ]
    values = np.vstack([*blocks, rng.normal(size=(25, 40))])
    genes = [*AWKWARD, *(f"gene{i}" for i in range(len(AWKWARD), len(values)))]
    samples = pd.Index([f"{AWKWARD[i % 7]} {i}" for i in range(40)], name="sample")
    traits = pd.DataFrame(rng.normal(size=(40, len(AWKWARD))), samples, AWKWARD)
    traits["weight"] = -signals[1] + 0.1 * rng.normal(size=40)
    traits["batch"] = pd.qcut(signals[0], 3, ["$a", "_b", "$\\frac{$"]).astype(str)
    return gw.run(
        pd.DataFrame(values, pd.Index(genes, name="gene"), samples),
        samples=traits,
        regulators=[genes[0], "gene40", "gene70"],
        gene_sets={"<b>third</b>": genes[70:90], "other": genes[::7]},
        method="asymmetric-n",
        power=6,
        pair_concepts="1",
    )
