"""Bakes the scenes in which things break, from their meshes on."""
from programs import ROOT, Record, bake, best_steps, say
from report import Goal, Section, table
from results import Options, Results

LARGEST = "building_100k"
# One example's name is taken by a scene of the race.
FILES = {{"wall": "concrete_wall"}.get(path.stem, path.stem): path
         for folder in ("examples", "bench")
         for path in sorted(ROOT.glob(f"{folder}/scenes/*.json"))}
SCENES = list(FILES)
THREADS = 2


def outcome(report: Record) -> Record:
    parts = report["destructibles"]
    bonded = parts + report.get("seams", [])
    pieces = [piece for part in parts for piece in part["pieces"]]
    return {"pieces": len(pieces), "bonds": sum(part["bonds"] for part in bonded),
            "broken_bonds": sum(part["broken_bonds"] for part in bonded),
            "awake_bodies": report["per_step"]["awake_bodies"]}


def measure(options: Options, results: Results) -> None:
    for name in options.chosen(SCENES):
        say(f"destruction: {name}")
        repeats = 1 if name == LARGEST else options.repeats
        runs = [bake(FILES[name], THREADS) for _ in range(repeats)]
        results.save(name, {**best_steps(runs), **outcome(runs[0].printed),
                            "seconds": min(run.ms for run in runs) / 1000})


def tabulate(options: Options, records: dict[str, Record]) -> Section:
    heads = ["Scene", "Pieces", "Bonds broken", "Awake bodies, mean", "Mean step, ms",
             "Worst step, ms", "Whole bake, s", "Peak memory, MB"]
    rows = [[f"`{name}`", r["pieces"], f"{r['broken_bonds'] / max(r['bonds'], 1):.0%}",
             round(r["awake_bodies"]), r["mean_ms"], r["max_ms"], r["seconds"], r["peak_mb"]]
            for name, r in sorted(records.items(), key=lambda item: item[1]["pieces"])]
    peak_gb = records[LARGEST]["peak_mb"] / 1000 if LARGEST in records else None
    return Section([table(heads, rows)],
                   [Goal(f"Peak memory of `{LARGEST}`", {"": peak_gb}, "under", 2, " GB")])
