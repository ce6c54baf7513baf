#!/usr/bin/env python3
"""Time Talweg beside FastScape's Fortran library, on the same input in the same run.

usage: fastscape.py [TALWEG]    (default: target/release/talweg)

Needs conda-forge's fastscapelib-f2py and tifffile.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import fastscapelib_fortran as fastscape
import numpy as np
import tifffile
from numpy.typing import NDArray

SIDE, CELL_M, STEPS = 1024, 100.0, 50
JOB = {"dt": 20_000.0, "uplift": 0.001, "k": 2e-5, "m": 0.5, "diffusion": 0.01}
REPEATS = 5


def plain_of_noise() -> NDArray[np.float32]:
    inner = np.random.default_rng(1).random((SIDE - 2, SIDE - 2), dtype=np.float32)
    return np.pad(inner, 1)


def run_fastscape(start: NDArray[np.float32]) -> tuple[float, float]:
    """Return the seconds that the steps took, and the mean height after them."""
    length_m = (SIDE - 1) * CELL_M
    everywhere = np.ones(start.size)
    fastscape.fastscape_init()
    fastscape.fastscape_set_nx_ny(SIDE, SIDE)
    fastscape.fastscape_setup()
    fastscape.fastscape_set_xl_yl(length_m, length_m)
    fastscape.fastscape_set_dt(JOB["dt"])
    fastscape.fastscape_set_bc(1111)  # all four sides fixed
    fastscape.fastscape_init_h(start.ravel().astype(float))
    fastscape.fastscape_set_u(np.pad(np.full((SIDE - 2, SIDE - 2), JOB["uplift"]), 1).ravel())
    # -1 treats sediment as rock, the zeros turn deposition off, and -2 routes to one neighbour.
    rivers = (JOB["k"] * everywhere, -1, JOB["m"], 1)
    fastscape.fastscape_set_erosional_parameters(
        *rivers, JOB["diffusion"] * everywhere, -1, 0, 0, -2
    )
    began = time.perf_counter()
    for _ in range(STEPS):
        fastscape.fastscape_execute_step()
    return time.perf_counter() - began, float(fastscape.fastscapecontext.h.mean())


def median_of(key: str, command: list[str], repeats: int = REPEATS) -> float:
    outputs = (subprocess.check_output([*command, "--json"]) for _ in range(repeats))
    return statistics.median(float(json.loads(output)[key]) for output in outputs)


def main() -> None:
    talweg = sys.argv[1] if len(sys.argv) > 1 else "target/release/talweg"
    start = plain_of_noise()
    peer_seconds, peer_mean = run_fastscape(start)
    step_seconds = peer_seconds / STEPS
    print(f"FastScape: {1e3 * step_seconds:.0f} ms a step, mean height {peer_mean:.0f} m")

    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "start.tif"), Path(folder, "end.tif")
        tifffile.imwrite(source, start)
        flags = [f"--{name}={value}" for name, value in JOB.items()]
        erode = [talweg, "erode", str(source), f"--out={result}", f"--steps={STEPS}", *flags]
        results = set()
        for threads in (1, 2):
            seconds = median_of(
                "solver_seconds", [*erode, f"--cell-size={CELL_M}", f"--threads={threads}"]
            )
            results.add(result.read_bytes())
            print(
                f"Talweg, --threads {threads}: {1e3 * seconds / STEPS:.1f} ms a step, "
                f"{peer_seconds / seconds:.1f} times as fast, "
                f"mean height {tifffile.imread(result).mean():.0f} m"
            )
    if len(results) != 1:
        sys.exit("one and two threads gave different bytes")

    def report(what: str, seconds: float) -> None:
        print(f"{what}: {seconds:.2f} s, {seconds / step_seconds:.2f} FastScape steps")

    bench = [talweg, "--threads=2", "bench"]
    for preset in ("valley", "alpine"):
        report(f"loading {preset}", median_of("seconds", [*bench, "load", f"--preset={preset}"]))
    report("loading vast", median_of("seconds", [*bench, "load", "--preset=vast"], repeats=1))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        save = str(Path(folder, "save.ron"))
        subprocess.check_output([talweg, "walk", "--seed=1", "--minutes=1", f"--save={save}"])
        report("continuing valley", median_of("seconds", [*bench, "load", f"--load={save}"]))
    edits = json.loads(subprocess.check_output([*bench, "edit", "--json"]))
    for change in ("vegetation", "layout", "erosion_sketch", "erosion"):
        report(f"editing, {change}", edits[f"{change}_ms"]["p50"] / 1e3)


if __name__ == "__main__":
    main()
