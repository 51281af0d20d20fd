"""The step in which a wall is hit, and destructibles that nothing touches."""
from programs import Record, built, run
from report import Goal, Section, number, table
from results import Options, Results

UNTOUCHED = ["anchored", "resting"]


def measure(options: Options, results: Results) -> None:
    results.save("all", run(built("bench_breaking")).printed)


def tabulate(options: Options, records: dict[str, Record]) -> Section:
    record = records.get("all", {})
    walls = record.get("walls", [])
    blocks = {kind: record[kind] for kind in UNTOUCHED if record}
    spans = ["–".join(number(pick(wall[key] for wall in walls)) for pick in (min, max))
             for key in ("max_ms", "mean_ms", "exit_speed") if walls]
    return Section(
        [table(["A wall of 2,000 pieces", "Worst step, ms", "Mean step, ms", "Ball's exit, m/s"],
               [[f"Over {len(walls)} seeds", *spans]] if walls else []),
         table(["1,000 blocks of 100 pieces", "Step, ms", "The first, kB", "Each other, kB"],
               [[kind.title(), r["ms"], r["first_bytes"] / 1000, r["other_bytes"] / 1000]
                for kind, r in blocks.items()])],
        [Goal("Worst step of a wall that is hit",
              {f"seed {i + 1}": wall["max_ms"] for i, wall in enumerate(walls)},
              "under", 16, " ms"),
         Goal("Step of 1,000 untouched blocks", {kind: r["ms"] for kind, r in blocks.items()},
              "under", 0.2, " ms"),
         Goal("Memory of each further block ÷ the first's",
              {kind: r["other_bytes"] / r["first_bytes"] for kind, r in blocks.items()},
              "under", 0.5)])
