"""Exports a cache of 10,000 pieces, all flying and turning for 600 frames, in each format."""
import json
import tempfile
from pathlib import Path

from programs import WORK, Failure, Record, built, run, say, timed
from report import Goal, Section, table
from results import Options, Results

PIECES = 10_000
SCENE = {
    "duration": 10, "fps": 60, "ground": False,
    "destructibles": [{"shape": {"type": "box", "size": [10, 10, 1]}, "material": "plaster",
                       "fracture": {"pieces": PIECES}, "angular_velocity": [0, 0, 1]}],
    "fields": [{"type": "explosion", "position": [0, 0, 0], "radius": 30, "speed": 20}]}
FORMATS = {"gltf": ["a.glb"], "skinned": ["a.glb", "--skinned"], "vat": ["a.glb", "--vat"],
           "usd": ["a.usda"], "events": ["a.json"], "page": ["a.html"]}


def bake_scene(folder: Path) -> Path:
    scene, cache = folder / "scene.json", folder / "baked.rcache"
    scene.write_text(json.dumps(SCENE))
    report = run(built("rubble_cli"), "bake", scene, "-o", cache, "--report", "-").printed
    flying = {piece["cluster"] for piece in report["destructibles"][0]["pieces"]
              if not piece["sleeping"]}
    if len(flying) < PIECES:
        raise Failure(f"Only {len(flying)} of {PIECES} pieces fly on their own")
    return cache


def measure(options: Options, results: Results) -> None:
    with tempfile.TemporaryDirectory(dir=WORK) as inputs:
        cache = bake_scene(Path(inputs))
        for name, (file, *flags) in FORMATS.items():
            say(f"exports: {name}")
            with tempfile.TemporaryDirectory(dir=WORK) as folder:
                _, ms, peak_mb = min(
                    (timed(built("rubble_cli"), "export", cache, "-o", Path(folder) / file, *flags)
                     for _ in range(options.repeats)), key=lambda one: one[1])
                size = sum(path.stat().st_size for path in Path(folder).iterdir())
            results.save(name, {"seconds": ms / 1000, "peak_mb": peak_mb, "mb": size / 1e6})


def tabulate(options: Options, records: dict[str, Record]) -> Section:
    rows = [[f"`-o {' '.join(FORMATS[name])}`", r["seconds"], r["peak_mb"], r["mb"]]
            for name in FORMATS if (r := records.get(name))]
    seconds = {name: records[name]["seconds"] if name in records else None for name in FORMATS}
    return Section([table(["Export", "Time, s", "Peak memory, MB", "Written, MB"], rows)],
                   [Goal("Exporting 10,000 pieces over 600 frames", seconds, "under", 10, " s")])
