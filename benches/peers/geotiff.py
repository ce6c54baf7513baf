"""Times `talweg inspect` beside rasterio on deflate GeoTIFFs of 4096 x 4096 cells.

Usage: geotiff.py TALWEG

Talweg's time is that of the whole program, from its start to its printed statistics.
Rasterio's is that of opening the file and reading its band, in a running interpreter.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import rasterio

RUNS = 9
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


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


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

        works = [inspect, partial(inspect, "--threads", "1"), partial(read, path)]
        rounds = [[milliseconds(work) for work in works] for _ in range(RUNS)]
        ours, alone, theirs = map(min, zip(*rounds, strict=True))
        print(
            f"{kind}, predictor {predictor}, {'tiles' if tiled else 'strips'}: "
            f"talweg {ours:.0f} ms, on one thread {alone:.0f} ms, rasterio {theirs:.0f} ms"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare(sys.argv[1], Path(scratch))
