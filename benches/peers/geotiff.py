"""Times `talweg inspect` beside rasterio on deflate GeoTIFFs of 4096 x 4096 cells.

Usage: geotiff.py TALWEG

Talweg's time is that of the whole program, from its start to its printed statistics.
Rasterio's is that of opening the file and reading its band, in a running interpreter.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import rasterio

RUNS = 15
LAYOUTS = [
    ("float32", 1, False),
    ("float32", 3, True),
    ("int16", 1, True),
    ("int16", 2, False),
]


def run(*words: str | Path) -> str:
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def read(path: Path) -> None:
    with rasterio.open(path) as file:
        file.read(1)


def clocks() -> list[float]:
    """The wall clock, and the CPU time of this process and its children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return [time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime]


def milliseconds(work: Callable[[], object]) -> list[float]:
    before = clocks()
    work()
    return [1000 * (end - start) for start, end in zip(before, clocks(), strict=True)]


def compare(talweg: str, folder: Path) -> None:
    flags = "--seed 1 --to geotiff --plants none --resolution 2 --area -4096,-4096,4094,4094"
    run(talweg, "export", *flags.split(), "--out", folder)
    with rasterio.open(folder / "height.tif") as file:
        heights, profile = file.read(1), file.profile

    for kind, predictor, tiled in LAYOUTS:
        path, cells = folder / "packed.tif", heights.astype(kind)
        layout = {key: value for key, value in profile.items() if not key.startswith("block")}
        layout.update(dtype=kind, compress="deflate", predictor=predictor, tiled=tiled)
        with rasterio.open(path, "w", **layout) as file:
            file.write(cells, 1)
        inspect = partial(run, talweg, "inspect", path, "--json")
        assert abs(json.loads(inspect())["mean"] - cells.mean(dtype="float64")) < 1e-6

        rounds = [milliseconds(inspect) + milliseconds(partial(read, path)) for _ in range(RUNS)]
        ours, our_cpu, theirs, their_cpu = map(min, zip(*rounds, strict=True))
        print(
            f"{kind}, predictor {predictor}, {'tiles' if tiled else 'strips'}: "
            f"talweg {ours:.0f} ms ({our_cpu:.0f} of CPU), "
            f"rasterio {theirs:.0f} ms ({their_cpu:.0f} of CPU)"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare(sys.argv[1], Path(scratch))
