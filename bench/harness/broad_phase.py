"""The three spatial indexes, and sweep and prune."""
from programs import Record, built, run
from report import Section, table
from results import Options, Results

INDEXES = ["Tree", "Grid", "Hybrid"]


def measure(options: Options, results: Results) -> None:
    results.save("all", run(built("bench_broad_phase")).printed)


def cells(times: list[Record]) -> list[str]:
    return [f"{ms['mean']:.2f} ({ms['max']:.2f})" for ms in times]


def tabulate(options: Options, records: dict[str, Record]) -> Section:
    if not records:
        return Section()
    workloads = records["all"]["workloads"]
    return Section([
        table(["Workload", "Bodies", *INDEXES, "Sweep and prune", "A ray, µs"],
              [[w["name"], w["bodies"], *cells(w["search"]["ms"]),
                ", ".join(f"{us:.1f}" for us in w["search"]["ray_us"])] for w in workloads]),
        "The same scenes, simulated with each index:",
        table(["Whole step", *INDEXES], [[w["name"], *cells(w["step_ms"])] for w in workloads]),
        "A static hierarchy of a million boxes is built in "
        f"{records['all']['static_build_ms']:.0f} ms."])
