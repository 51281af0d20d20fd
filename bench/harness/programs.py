"""Builds and runs the programs that are measured."""
import functools
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build/bench"
# Put before the name of a function of scripts/common.sh, this calls it.
COMMON = ["bash", "-c", 'source "$0" && "$@"', str(ROOT / "scripts/common.sh")]

Record = dict[str, Any]


class Failure(Exception):
    """Its message is for the user."""


@dataclass
class Run:
    printed: Record
    ms: float  # From the program's start to its end.
    peak_mb: float


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def call(*command: object) -> str:
    """Returns what the command printed."""
    words = [str(word) for word in command]
    environment = {**os.environ, "RUBBLE_CACHE_DIR": str(WORK / "fracture-cache")}
    done = subprocess.run(words, capture_output=True, text=True, env=environment)
    if done.returncode:
        raise Failure(f"{' '.join(words)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def install(group: str) -> bool:
    """Of scripts/packages.txt. Returns whether that succeeded."""
    return subprocess.run([*COMMON, "install_packages", group], stdout=sys.stderr).returncode == 0


@functools.cache
def built(target: str) -> Path:
    say(f"Building {target}")
    call(*COMMON, "build", "release", target)
    return ROOT / "build/release" / ("rubble" if target == "rubble_cli" else f"bench/{target}")


def timed(*command: object) -> tuple[str, float, float]:
    """Its output, ms and peak MB. GNU time starts it, or its peak would include our own."""
    with tempfile.NamedTemporaryFile("r") as peak_kib:
        began = time.perf_counter()
        printed = call("/usr/bin/time", "--format=%M", "--output", peak_kib.name, *command)
        ms = 1000 * (time.perf_counter() - began)
        return printed, ms, int(peak_kib.read()) * 1024 / 1e6


def run(*command: object) -> Run:
    """Of a program that prints JSON."""
    printed, ms, peak_mb = timed(*command)
    return Run(json.loads(printed), ms, peak_mb)


def bake(scene: Path, threads: int, *flags: object) -> Run:
    with tempfile.TemporaryDirectory(dir=WORK) as folder:
        return run(built("rubble_cli"), "bake", scene, "-o", Path(folder) / "baked.rcache",
                   "--report", "-", "--no-cache", "--threads", threads, *flags)


def best_steps(runs: list[Run]) -> Record:
    """The least mean, worst step and peak among repeats of one simulation."""
    return {"mean_ms": min(run.printed["step_ms"]["mean"] for run in runs),
            "max_ms": min(run.printed["step_ms"]["max"] for run in runs),
            "peak_mb": min(run.peak_mb for run in runs)}
