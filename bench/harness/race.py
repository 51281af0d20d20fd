"""Runs rubble and its peers on the race's scenes, and judges what they leave."""
import hashlib
import json
import math
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import peers
import race_scenes
from judge import judge
from programs import WORK, Record, Run, bake, best_steps, built, run, say
from results import Options, Results

SCENES = list(race_scenes.SCENES)
SOLVERS = ["rubble", "jolt", "bullet"]


def scene_file(name: str, seed: int) -> Path:
    path = WORK / f"scenes/{name}-{seed}.json"
    if not path.exists() or path.stat().st_mtime < os.path.getmtime(race_scenes.__file__):
        path.parent.mkdir(exist_ok=True)
        path.with_suffix(".tmp").write_text(race_scenes.scene_text(name, seed))
        path.with_suffix(".tmp").replace(path)
    return path


@dataclass
class Entry:
    """One solver on one scene."""
    scene: Path
    solver: str
    cap: float
    runs: list[Run] = field(default_factory=list)

    @property
    def name(self) -> str:
        return f"{self.scene.stem}-{self.solver}"

    def digest(self) -> str:
        return hashlib.sha256(self.scene.read_bytes()).hexdigest()

    def simulate(self) -> Run:
        say(f"race: {self.scene.stem}, {self.solver}")
        if self.solver == "rubble":
            return bake(self.scene, 1)
        cap = [self.cap] if self.solver == "bullet" else []
        return run(peers.runner(self.solver), self.scene, *cap)

    def record(self) -> Record:
        """Simulates, untimed, if that has not been done."""
        report = (self.runs[0] if self.runs else self.simulate()).printed
        capped = report.get("capped", False)
        return {"digest": self.digest(), "steps": report["steps"], "capped": capped,
                "awake_bodies": report.get("per_step", {}).get("awake_bodies"),
                "times": best_steps(self.runs) if self.runs else None,
                "quality": None if capped else judge(json.loads(self.scene.read_text()), report)}


def speed_lost_in_flight() -> float:
    """The greatest share of its speed or spin that a ball, fast or slow, loses in 5 s."""
    speeds = [0.1, 10]
    path = WORK / "flight.json"
    path.write_text(json.dumps({
        "duration": 5, "gravity": [0, 0, 0], "ground": False, "solver": {"sleep": False},
        "bodies": [{"shape": {"type": "sphere", "radius": 0.1}, "position": [0, speed, 0],
                    "velocity": [speed, 0, 0], "angular_velocity": [0, speed, 0]}
                   for speed in speeds]}))
    return max(round(abs(1 - math.hypot(*body[key]) / speed), 6)
               for speed, body in zip(speeds, bake(path, 1).printed["bodies"])
               for key in ("velocity", "angular_velocity"))


def measure(options: Options, results: Results) -> None:
    names = options.chosen(SCENES)
    if not names:
        return
    built("rubble_cli")
    solvers = ["rubble", *(p for p in SOLVERS if p in options.peers and peers.runner(p))]
    timed_seed, *other_seeds = options.seeds
    cases = [(name, seed) for name in names for seed in options.seeds]
    say("race: making the scenes")
    with ProcessPoolExecutor() as pool:
        list(pool.map(scene_file, *zip(*cases)))

    entries = []
    for name in names:
        rivals = [Entry(scene_file(name, timed_seed), solver, options.cap) for solver in solvers]
        for entry in rivals * options.repeats:
            entry.runs.append(entry.simulate())
        entries += rivals

    # The other seeds are for quality alone, so they share the cores. Jolt's does not change.
    saved = results.load()
    for scene in (scene_file(name, seed) for name in names for seed in other_seeds):
        entries.append(Entry(scene, "rubble", options.cap))
        jolt = Entry(scene, "jolt", options.cap)
        if "jolt" in solvers and saved.get(jolt.name, {}).get("digest") != jolt.digest():
            entries.append(jolt)
    entries.sort(key=lambda entry: -entry.scene.stat().st_size)
    say("race: judging")
    with ProcessPoolExecutor() as pool:
        for entry, record in zip(entries, pool.map(Entry.record, entries)):
            results.save(entry.name, record)
    results.save("flight", {"speed_lost": speed_lost_in_flight()})
