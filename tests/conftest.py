import os
from pathlib import Path

# Numba's cache has no lock, so each worker keeps its own kernels.
os.environ["NUMBA_CACHE_DIR"] = str(
    Path(__file__).parents[1] / ".numba_cache" / os.environ.get("PYTEST_XDIST_WORKER", "gw0")
)

import pytest
from hypothesis import HealthCheck, settings

import genewire as gw
from genewire.compute.engine import Engine

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if {"data", "browser"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets, which is not part of the repository."""
    folder = Path(os.environ.get("GENEWIRE_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"no reference data in {folder}; set GENEWIRE_DATA")
    return folder


@pytest.fixture(scope="module", params=[(7, 1), (16, 3), (512, 2)], ids="tile{0[0]}x{0[1]}".format)
def engine(request):
    """Engines with several tile sizes and thread counts."""
    tile_size, threads = request.param
    with Engine(threads, tile_size=tile_size) as engine:
        yield engine


@pytest.fixture(scope="session")
def example():
    return gw.example()


@pytest.fixture
def table(example):
    """A small table of genes × samples that a test may change."""
    return example.expression.iloc[:30, :12].round(3)
