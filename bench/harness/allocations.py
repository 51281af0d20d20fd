"""How often the world's step allocates memory."""
from programs import Record, built, run
from race import scene_file
from report import Goal, Section, table
from results import Options, Results

SCENES = ["pile", "pyramid"]  # They come to rest, and may not sleep.
THREADS = [1, 2]
STEADY_STEPS = 60


def measure(options: Options, results: Results) -> None:
    for name in options.chosen(SCENES):
        for threads in THREADS:
            counts = run(built("bench_steady"), "allocations", scene_file(name, options.seeds[0]),
                         threads).printed["allocations"]
            results.save(f"{name}-{threads}", {
                "scene": name, "threads": threads, "first": counts[0], "steps": len(counts),
                "allocating_steps": sum(count > 0 for count in counts),
                "steady": sum(counts[-STEADY_STEPS:])})


def tabulate(options: Options, records: dict[str, Record]) -> Section:
    heads = ["Scene", "Threads", "Steps that allocate", "Allocations in the first",
             f"In the last {STEADY_STEPS}"]
    rows = [[f"`{r['scene']}`", r["threads"], f"{r['allocating_steps']} of {r['steps']}",
             r["first"], r["steady"]] for r in records.values()]
    steady = {f"{name} on {threads}": records.get(f"{name}-{threads}", {}).get("steady")
              for name in SCENES for threads in THREADS}
    return Section([table(heads, rows)],
                   [Goal(f"Allocations in {STEADY_STEPS} steady steps", steady, "at most", 0)])
