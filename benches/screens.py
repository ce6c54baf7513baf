"""Drives the real window through its pages, and reads from its trace how long each took to show.

Usage: xvfb-run python3 screens.py TALWEG [SEED]

It needs xdotool. The table is Markdown, in milliseconds, for a small and a large level.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Event = dict[str, Any]
Step = tuple[int | str, str]

PRESETS = ["lakes", "alpine"]
#: Each step is a key, or the number of a menu's entry to click, with the page that it leads to.
MENU: list[Step] = [
    (1, "new game"),
    ("Escape", "main menu"),
    (2, "settings"),
    ("Escape", "main menu"),
]
PAUSED: list[Step] = [(2, "saves"), ("Escape", "paused"), (4, "settings"), ("Escape", "paused")]


def xdotool(words: str) -> str:
    done = subprocess.run(["xdotool", *words.split()], capture_output=True, text=True, check=True)
    return done.stdout.strip()


def drive(talweg: str, words: str, first: str, steps: list[Step]) -> list[Event]:
    """The spans of one run. Its last step must quit."""
    with tempfile.TemporaryDirectory() as folder:
        homes = {f"XDG_{kind}_HOME": folder for kind in ["CACHE", "CONFIG", "DATA"]}
        trace = Path(folder, "trace.json")
        program = subprocess.Popen(
            [talweg, *words.split(), "--trace", trace], env=os.environ | homes
        )
        window = xdotool("search --sync --onlyvisible --name ^Talweg:")
        xdotool(f"windowsize {window} 880 500 windowfocus --sync {window}")
        page = first
        for step, next_page in steps:
            while not xdotool(f"getwindowname {window}").startswith(f"Talweg: {page}"):
                time.sleep(0.2)
            time.sleep(8 if page == first else 2)
            if isinstance(step, int):
                xdotool(f"mousemove --window {window} 120 {144 + 36 * step} click 1")
            else:
                xdotool(f"key {step}")
            page = next_page
        program.wait(timeout=40)
        return [it for it in json.loads(trace.read_text()) if it["ph"] == "X"]


def frames(events: list[Event], page: str) -> list[Event]:
    shown = (it for it in events if it["name"] == "frame")
    return [it for it in shown if it["args"]["page"].startswith(f"Talweg: {page}")]


def spans(events: list[Event], *names: str) -> list[Event]:
    return [it for it in events if it["name"] in names]


def end(event: Event) -> float:
    return float(event["ts"] + event["dur"])


def menu(talweg: str) -> Iterator[tuple[str, float]]:
    events = drive(talweg, "", "main menu", [*MENU, (4, "")])
    yield "start to the main menu", end(frames(events, "main menu")[0])
    yield "start to the landscape behind it", end(spans(events, "scenery")[0])
    yield "first frame of New game", frames(events, "new game")[0]["dur"]


def play(talweg: str, preset: str, seed: str) -> Iterator[tuple[str, float]]:
    steps: list[Step] = [
        ("m", "map"),
        ("m", preset),
        ("Escape", "paused"),
        *PAUSED,
        ("--delay 1000 Up Return", ""),
    ]
    events = drive(talweg, f"play --preset {preset} --seed {seed}", preset, steps)
    yield "start to the first frame of play", end(frames(events, preset)[0])
    yield "of which the renderer", spans(events, "renderer")[0]["dur"]
    yield "its shaders and pipelines", sum(it["dur"] for it in spans(events, "shader", "pipeline"))
    yield "its textures", spans(events, "textures")[0]["dur"]
    yield "a frame of play", statistics.median(it["dur"] for it in frames(events, preset))
    for page in ["map", "paused", "saves", "settings"]:
        yield f"first frame of the page `{page}`", frames(events, page)[0]["dur"]
    saves = spans(events, "save")
    yield "the first save, on its own thread", saves[0]["dur"]
    yield "a later save", saves[-1]["dur"]


def main(talweg: str, seed: str = "41") -> None:
    print("| ms | small | large |\n| --- | --- | --- |")
    for name, microseconds in menu(talweg):
        print(f"| {name} | {microseconds / 1000:.0f} | |")
    for (name, small), (_, large) in zip(*(play(talweg, it, seed) for it in PRESETS), strict=True):
        print(f"| {name} | {small / 1000:.0f} | {large / 1000:.0f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
