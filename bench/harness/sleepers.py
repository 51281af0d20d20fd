"""What sleeping bodies add to the step of a small heap."""
from programs import Record, built, run
from report import Goal, Section, table
from results import Options, Results


def measure(options: Options, results: Results) -> None:
    results.save("crates", run(built("bench_steady"), "sleepers").printed)


def tabulate(options: Options, records: dict[str, Record]) -> Section:
    blocks, added = [], None
    if crates := records.get("crates"):
        alone, beside = crates["alone"], crates["beside"]
        added = beside["mean"] - alone["mean"]
        rows = [["Alone", alone["mean"], alone["max"]],
                [f"Among {crates['sleepers']:,} sleepers", beside["mean"], beside["max"]]]
        blocks = [table([f"A heap of {crates['heap']}", "Mean step, ms", "Worst step, ms"], rows)]
    return Section(blocks, [Goal("Added to a step by 100,000 sleeping bodies", {"": added},
                                 "under", 0.1, " ms")])
