"""Times each command as a user runs it, on a small and a large input, beside its floor.

Usage: commands.py TALWEG [SEED]

A floor is what the work cannot do without, measured in the same run: the program's start, bytes
read or written, the ground's samples, and erosion, which has its own peer. The table is Markdown.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

#: Each level's preset, the side of its exports in metres, and the minutes that a bot plays.
SIZES = [("lakes", 512, 1), ("alpine", 2048, 10)]
#: A command is repeated, up to three times, until it has taken this long. The best time counts.
PATIENCE_SECONDS = 3.0

Row = tuple[str, float, float | None]


def best(work: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 3 and sum(times) < PATIENCE_SECONDS:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def bytes_of(path: Path) -> bytes:
    return b"".join(file.read_bytes() for file in (path.iterdir() if path.is_dir() else [path]))


@dataclass
class Bench:
    """The program, in a folder that also holds its settings, saves and cache."""

    talweg: Path
    folder: Path

    def run(self, words: str) -> str:
        homes = {f"XDG_{kind}_HOME": str(self.folder) for kind in ["CACHE", "CONFIG", "DATA"]}
        done = subprocess.run(
            [self.talweg, *words.split()],
            cwd=self.folder,
            env=os.environ | homes,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            sys.exit(f"talweg {words}: {done.stderr}")
        return done.stdout

    def json(self, words: str) -> Any:  # noqa: ANN401
        return json.loads(self.run(f"{words} --json"))

    def time(self, words: str) -> float:
        return best(lambda: self.run(words))

    def reading(self, name: str | Path) -> float:
        """Reading a file, and a checksum over it."""
        return best(lambda: zlib.crc32(bytes_of(self.folder / name)))

    def inflating(self, name: str) -> float:
        """Unpacking a PNG with zlib. No other file here is packed."""
        if not name.endswith(".png"):
            return 0
        content, at, packed = bytes_of(self.folder / name), 8, []
        while at < len(content):
            length = int.from_bytes(content[at : at + 4])
            if content[at + 4 : at + 8] == b"IDAT":
                packed.append(content[at + 8 : at + 8 + length])
            at += length + 12
        return best(lambda: zlib.decompress(b"".join(packed)))

    def writing(self, name: str | Path) -> float:
        """Writing as many bytes to the disk as a file or a folder holds."""
        content = bytes_of(self.folder / name)

        def write() -> None:
            with open(self.folder / "floor", "wb") as file:
                file.write(content)
                os.fsync(file.fileno())

        return best(write)


def write_text_and_tile(folder: Path, side: int) -> None:
    """The heights of the Unity export as an ASCII grid, and those of its corner as an SRTM tile."""
    heights = memoryview((folder / "unity/height.raw").read_bytes()).cast("H")
    rows = [heights[row * side : (row + 1) * side] for row in range(side)]
    with open(folder / "height.asc", "w") as file:
        file.write(f"ncols {side}\nnrows {side}\nxllcorner 500000\nyllcorner 5000000\ncellsize 1\n")
        file.writelines(" ".join(f"{it / 64:.2f}" for it in row) + "\n" for row in rows)
    tile = 1201 if side < 1201 else 3601
    lines = [b"".join((it // 64).to_bytes(2) for it in row) for row in rows]
    content = b"".join((lines[row % side] * 3)[: 2 * tile] for row in range(tile))
    (folder / "N46E008.hgt").write_bytes(content)


def rows(bench: Bench, seed: str, preset: str, side_m: int, minutes: int) -> Iterator[Row]:
    level, saved = f"--preset {preset} --seed {seed}", "--load save.ron"
    start, facts = bench.time("--version"), bench.json(f"info {level}")
    west, north, east, south = facts["window"]
    stages = bench.json(f"bench chunks --seed {seed} --threads 1")["stage_microseconds"]
    per_sample = 1e-6 / 64**2 / (os.cpu_count() or 1)
    sample = per_sample * (stages["heights"] + stages["shading"] + stages["cover"])
    planted = sample + per_sample * stages["plants"]
    window_m2 = (east - west) * (south - north)
    # One land, and its window sampled once. Further lands and layouts are over the floor.
    erosion = min(bench.json("bench load --seed 1")["stages"]["erosion"] for _ in range(3))
    made = erosion + sample * window_m2

    (bench.folder / "own.ron").write_text(bench.run(f"preset {preset}"))
    yield "`preset`, from a file", bench.time("preset own.ron"), start
    yield "generate (`bench load`)", bench.time(f"bench load {level}"), made
    yield "generate, shaped", bench.time(f"bench load {level} --shape {'order,' * 4}life"), erosion
    yield "`check`, 5 regenerations", bench.time(f"check --preset {preset} --seeds {seed}"), None

    begun = time.perf_counter()
    bench.run(f"walk {level} --minutes 0.01 --save save.ron")
    saving = time.perf_counter() - begun
    skeleton = next(bench.folder.glob("talweg/skeletons/*"))
    yield "generate and save", saving, made + bench.writing(skeleton)
    # Woodland is derived for the region's layers, and about 60 chunks precede the first tick.
    derived = sample * 1.5 * facts["region"]["cells"][0] ** 2 + planted * 60 * 64**2
    load = bench.time(f"bench load {saved}")
    yield "load a save", load, start + bench.reading(skeleton) + derived
    yield "`info`", bench.time(f"info {saved}"), load + sample * window_m2
    x, _, z = facts["spawn"]
    district = sample * min(window_m2, 1e6)
    yield "`--regenerate`", bench.time(f"bench load {saved} --regenerate {x},{z}"), load + district

    for layer in ["relief", "flow", "vegetation", "passability"]:
        seconds = bench.time(f"map {saved} --layer {layer} --out map.png")
        ground = (planted if layer == "vegetation" else sample) * window_m2
        yield f"`map --layer {layer}`", seconds, load + ground + bench.writing("map.png")

    walk = f"walk {saved} --route tour --minutes {minutes} --record walk.ron"
    yield "`walk`", bench.time(walk), None
    yield "`replay --json`", bench.time("replay walk.ron --json"), None

    area = f"--area {west},{north},{west + side_m},{north + side_m}"
    for target in ["geotiff", "unity", "unreal", "godot", "gltf"]:
        seconds = bench.time(f"export {saved} {area} --to {target} --out {target} --force")
        # Unreal takes only certain sizes.
        ground = planted * ({512: 1008, 2048: 4032}[side_m] if target == "unreal" else side_m) ** 2
        yield f"`export --to {target}`", seconds, load + ground + bench.writing(target)

    write_text_and_tile(bench.folder, side_m + 1)
    corner = f"--area {west},{north},{west + side_m // 3},{north + side_m // 3}"
    bench.run(f"export {saved} {corner} --to gltf --plants none --out model")
    files = ["geotiff/height.tif", "unity/height.raw", "unreal/height.png", "godot/height.exr"]
    for name in [*files, "height.asc", "N46E008.hgt", "model/level.glb"]:
        floor = start + bench.reading(name) + bench.inflating(name)
        yield f"`inspect` {Path(name).suffix}", bench.time(f"inspect {name}"), floor
    real = "bench load --heightmap geotiff/height.tif --preset valley --seed 1"
    yield "`--heightmap`", bench.time(real), None
    erode = "erode geotiff/height.tif --out eroded.tif --steps 10 --dt 100 --uplift 0 --k 2e-5"
    yield "`erode`, 10 steps", bench.time(f"{erode} --m 0.5 --diffusion 0.001"), None


def main(talweg: str, seed: str = "41") -> None:
    table: dict[str, str] = {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            for name, seconds, floor in rows(
                Bench(Path(talweg).resolve(), Path(folder)), seed, *size
            ):
                print(f"{size[0]}: {name}: {seconds:.3f} s", file=sys.stderr)
                ratio = f"{seconds / floor:.1f}" if floor else ""
                table[name] = table.get(name, "") + f" {seconds:.3f} | {ratio} |"
    print("| | small, s | over its floor | large, s | over its floor |")
    print("| --- | --- | --- | --- | --- |")
    print("\n".join(f"| {name} |{cells}" for name, cells in table.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
