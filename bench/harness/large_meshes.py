"""The stages of fracturing two very large meshes."""
from programs import Record, built, run
from report import Goal, Section, table
from results import Options, Results

BUDGETS = {"ring": 15, "bricks": 5}  # s
SCENES = list(BUDGETS)


def measure(options: Options, results: Results) -> None:
    for name in options.chosen(SCENES):
        runs = [run(built("bench_fracture"), name) for _ in range(options.repeats)]
        best = min(runs, key=lambda one: sum(one.printed["stage_ms"].values()))
        results.save(name, {**best.printed, "peak_mb": best.peak_mb})


def tabulate(options: Options, records: dict[str, Record]) -> Section:
    stages = sorted({stage for record in records.values() for stage in record["stage_ms"]})
    seconds = {name: sum(record["stage_ms"].values()) / 1000 for name, record in records.items()}
    rows = [[f"`{name}`", r["triangles"], r["pieces"], seconds[name],
             *(f"{r['stage_ms'].get(stage, 0) / 1000:.2f}" for stage in stages), r["peak_mb"]]
            for name, r in records.items()]
    goals = [Goal(f"Fracturing `{name}`", {"": seconds.get(name)}, "under", budget, " s")
             for name, budget in BUDGETS.items()]
    peaks = {name: records[name]["peak_mb"] / 1000 if name in records else None for name in SCENES}
    heads = ["Mesh", "Triangles", "Pieces", "In all, s", *map(str.title, stages), "Peak memory, MB"]
    return Section([table(heads, rows)],
                   [*goals, Goal("Peak memory of fracturing either", peaks, "under", 2, " GB")])
