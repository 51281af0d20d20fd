"""The size of caches, the cost of seeking and playing, and the memory of a long bake."""
import json
import tempfile
from pathlib import Path

from programs import ROOT, WORK, Record, built, run, say, timed
from report import Goal, Section, table
from results import Options, Results

SCENES = ["wall", "bridge", "building"]
SHORT = 10  # s


def bake(scene: Path, cache: Path) -> float:
    """Returns its peak MB. It asks for no report, which would list every step."""
    return timed(built("rubble_cli"), "bake", scene, "-o", cache, "--no-cache")[2]


def restless(duration: float) -> Record:
    """A block that is broken up, and whose pieces then tumble for ever."""
    return {"duration": duration, "gravity": [0, 0, 0], "ground": False,
            "destructibles": [{"shape": {"type": "box", "size": [2, 2, 2]},
                               "fracture": {"pieces": 1000}, "angular_velocity": [1, 2, 3]}],
            "damage": [{"position": [0, 0, 0], "radius": 5}]}


def measure(options: Options, results: Results) -> None:
    with tempfile.TemporaryDirectory(dir=WORK) as folder:
        cache, scene = Path(folder) / "baked.rcache", Path(folder) / "restless.json"

        def save(name: str, source: Path) -> None:
            say(f"caches: {name}")
            peak_mb = bake(source, cache)
            results.save(name, {**run(built("bench_caches"), cache).printed, "peak_mb": peak_mb,
                                "file_bytes": cache.stat().st_size})

        for name in options.chosen(SCENES):
            save(name, ROOT / f"examples/scenes/{name}.json")
        for name, duration in (("tumbling", SHORT), ("tumbling_long", 10 * SHORT)):
            scene.write_text(json.dumps(restless(duration)))
            save(name, scene)


def tabulate(options: Options, records: dict[str, Record]) -> Section:
    def each(r: Record) -> float:
        return float(r["motion_bytes"] / r["tracks"] / r["frames"])

    def ratio(figure: str) -> float | None:
        short, long = records.get("tumbling"), records.get("tumbling_long")
        return long[figure] / short[figure] if short and long else None

    heads = ["Scene", "Tracks", "Frames", "File, MB", "Motion, bytes a track a frame",
             "Seek, ms: best and worst tenth", "Player, ms a frame", "Playback, ms a step",
             "Bake's peak, MB"]
    rows = [[f"`{name}`", r["tracks"], r["frames"], r["file_bytes"] / 1e6, each(r),
             f"{min(r['seek_ms']):.1f} to {max(r['seek_ms']):.1f}", r["player_ms"],
             r["playback_ms"], r["peak_mb"]] for name, r in records.items()]
    building = each(records["building"]) if "building" in records else None
    return Section([table(heads, rows)], [
        Goal("The building's motion, for each piece and frame", {"": building}, "under", 2.8,
             " bytes"),
        Goal("Peak memory of a bake ten times as long", {"": ratio("peak_mb")}, "under", 1.05,
             "×")])
