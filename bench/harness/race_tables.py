"""The race's tables and goals."""
from dataclasses import dataclass
from statistics import geometric_mean
from typing import Callable

from programs import Record
from race import SCENES, SOLVERS
from report import Cell, Goal, Section, number, table
from results import Options, same_run

# How many times faster than this package of Jolt Box3D was, in one run of both on seed 1. Box3D is
# in no registry, so the benchmark cannot install it.
BOX3D = {"pile": 1.9, "wall": 2.7, "tower": 2.6, "pyramid": 2.8, "mixed": 2.6, "pile10k": 3.1}
TITLES = {"rubble": "rubble", "jolt": "Jolt", "bullet": "Bullet"}


def ratio(a: float | None, b: float | None) -> float | None:
    return None if a is None or b is None else a / b


def worst_overlap(quality: Record) -> float:
    return float(max(quality["penetration_mm"]["max"], quality["ground_penetration_mm"]))


@dataclass
class Standings:
    records: dict[str, Record]
    seeds: list[int]  # The first is the one that is timed.

    def record(self, scene: str, solver: str, seed: int | None = None) -> Record:
        return self.records.get(f"{scene}-{self.seeds[0] if seed is None else seed}-{solver}", {})

    def cost(self, scene: str, solver: str, key: str = "mean_ms") -> float | None:
        return (self.record(scene, solver).get("times") or {}).get(key)

    def speed(self, scene: str, solver: str = "rubble") -> float | None:
        """As a multiple of Jolt's. A run that was cut short has none."""
        if self.record(scene, solver).get("capped"):
            return None
        return ratio(self.cost(scene, "jolt"), self.cost(scene, solver))

    def mean_speed(self, solver: str = "rubble") -> float | None:
        speeds = [speed for scene in SCENES if (speed := self.speed(scene, solver))]
        return geometric_mean(speeds) if len(speeds) == len(SCENES) else None

    def us_per_body(self, scene: str) -> float | None:
        ms = ratio(self.cost(scene, "rubble"), self.record(scene, "rubble").get("awake_bodies"))
        return ms and 1000 * ms

    def judged(self, scene: str, solver: str, seed: int,
               pick: Callable[[Record], float]) -> float | None:
        quality = self.record(scene, solver, seed).get("quality")
        return pick(quality) if quality else None

    def height(self, scene: str, solver: str, seed: int) -> float | None:
        """As a multiple of Jolt's."""
        return ratio(*(self.judged(scene, who, seed, lambda quality: quality["mean_height"])
                       for who in (solver, "jolt")))

    def timed_scenes(self) -> list[str]:
        return [scene for scene in SCENES if self.cost(scene, "rubble")]


def speed_blocks(race: Standings) -> list[str]:
    def cost(scene: str, solver: str, key: str) -> Cell:
        value = race.cost(scene, solver, key)
        return f"({number(value)})" if value and race.record(scene, solver)["capped"] else value

    scenes = race.timed_scenes()
    rows: list[list[Cell]] = [
        [f"`{scene}`", *(cost(scene, solver, "mean_ms") for solver in SOLVERS), race.speed(scene),
         BOX3D[scene] if race.speed(scene) else None, race.us_per_body(scene)] for scene in scenes]
    if race.mean_speed():
        rows.append(["Geometric mean", None, None, None, race.mean_speed(),
                     geometric_mean(BOX3D.values()), None])
    heads = ["Mean step, ms", *TITLES.values(), "Jolt ÷ rubble", "Jolt ÷ Box3D, recorded",
             "rubble, µs per awake body"]
    blocks = [table(heads, rows)]
    for head, key in ("Worst step, ms", "max_ms"), ("Peak memory, MB", "peak_mb"):
        blocks.append(table([head, *TITLES.values()], [
            [f"`{scene}`", *(cost(scene, solver, key) for solver in SOLVERS)] for scene in scenes]))
    return blocks


def remarks(race: Standings) -> list[str]:
    lines, scenes = [], race.timed_scenes()
    for peer in SOLVERS[1:]:
        ran = {scene: race.record(scene, peer) for scene in scenes if race.cost(scene, peer)}
        missing = [f"`{scene}`" for scene in scenes if scene not in ran]
        capped = [f"{r['steps']} steps of `{scene}`" for scene, r in ran.items() if r["capped"]]
        apart = [f"`{scene}`" for scene, record in ran.items()
                 if not same_run(record, race.record(scene, "rubble"))]
        for template, items in (
                ("{} was not run on {}.", missing),
                ("{} ran out of time, so its figures in brackets are of the first {}.", capped),
                ("{}'s times on {} are from another run, so those ratios are less sure.", apart)):
            if items:
                lines.append(template.format(TITLES[peer], ", ".join(items)))
    return ["\n".join(lines)] if lines else []


def quality_table(race: Standings) -> str:
    rows: list[list[Cell]] = []
    for scene in SCENES:
        for solver in SOLVERS:
            judged = [quality for seed in race.seeds
                      if (quality := race.record(scene, solver, seed).get("quality"))]
            if not judged:
                continue
            heights = [h for seed in race.seeds if (h := race.height(scene, solver, seed))]
            span = sorted({f"{pick(heights):.2f}" for pick in (min, max) if heights})
            rows.append([f"`{scene}`", TITLES[solver], len(judged),
                         float(max(quality["penetration_mm"]["p99"] for quality in judged)),
                         max(map(worst_overlap, judged)),
                         max(quality["escaped"] for quality in judged),
                         max(quality["sunk"] for quality in judged), "–".join(span) or None])
    return table(["Quality", "Solver", "Seeds", "p99 overlap, mm", "Worst, mm", "Escaped", "Sunk",
                  "Height ÷ Jolt's"], rows, 2)


def speed_goals(race: Standings) -> list[Goal]:
    hitches = {scene: ratio(*(race.cost(scene, solver, "max_ms") for solver in ("rubble", "jolt")))
               for scene in ("wall", "tower")}
    return [
        Goal("Speed ÷ Jolt's, geometric mean", {"": race.mean_speed()}, "at least", 5.2),
        Goal("Speed ÷ Box3D's, estimated, on each scene",
             {scene: ratio(race.speed(scene), BOX3D[scene]) for scene in SCENES}, "at least", 1),
        Goal("Worst step ÷ Jolt's, on `wall` and `tower`", hitches, "under", 0.2),
        Goal("Cost per awake body, `pile10k` ÷ `pile`",
             {"": ratio(race.us_per_body("pile10k"), race.us_per_body("pile"))}, "at most", 1.3)]


def quality_goals(race: Standings) -> list[Goal]:
    def cases(scenes: list[str], pick: Callable[[Record], float]) -> dict[str, float | None]:
        return {f"{scene}, seed {seed}": race.judged(scene, "rubble", seed, pick)
                for scene in scenes for seed in race.seeds}

    # Jolt loses much of `mixed` through the ground, so its heap is no measure there.
    heights = {f"{scene}, seed {seed}": race.height(scene, "rubble", seed)
               for scene in SCENES if scene != "mixed" for seed in race.seeds}
    lost = race.records.get("flight", {}).get("speed_lost")
    return [
        Goal("p99 overlap", cases(SCENES, lambda q: q["penetration_mm"]["p99"]),
             "under", 10, " mm"),
        Goal("Worst overlap, the ground included", cases(SCENES, worst_overlap),
             "under", 30, " mm"),
        Goal("Bodies escaped or sunk", cases(SCENES, lambda q: q["escaped"] + q["sunk"]),
             "at most", 0),
        Goal("Damping: speed lost in 5 s of flight", {"": lost and 100 * lost}, "under", 0.01, "%"),
        Goal("Lowest pile ÷ Jolt's, `mixed` aside", heights, "at least", 0.85),
        Goal("Highest pile ÷ Jolt's, `mixed` aside", heights, "at most", 1.35),
        Goal("Awake at the end of `tower`", cases(["tower"], lambda q: 100 * (1 - q["asleep"])),
             "at most", 0, "%"),
        Goal("Drift of `pyramid`", cases(["pyramid"], lambda q: q["max_drift_mm"]),
             "under", 10, " mm")]


def tabulate(options: Options, records: dict[str, Record]) -> Section:
    race = Standings(records, options.seeds)
    return Section([*speed_blocks(race), *remarks(race), quality_table(race)],
                   speed_goals(race) + quality_goals(race))
