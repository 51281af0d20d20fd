"""`rubble fracture` beside CGAL's booleans, on the same sites and one thread."""
import tempfile
from pathlib import Path

import peers
from programs import WORK, Record, Run, built, call, run, say
from report import Cell, Goal, Section, table
from results import Options, Results, same_run

# How many times faster than CGAL the cut and the whole command should be.
GOALS = {"elephant.off": (200, 25), "bunny00.off": (1000, 100)}
RUNS = 7  # In each repeat, as one takes so little time.


def measure_mesh(mesh: Path, folder: Path, options: Options, results: Results) -> None:
    rubble, helper = built("rubble_cli"), built("bench_cutting")
    sites, collection, seed = folder / "sites.txt", folder / "pieces.rgc", options.seeds[0]
    triangles = run(helper, "sites", mesh, seed, sites).printed["triangles"]

    def fracture(*flags: str) -> Run:
        return run(rubble, "fracture", mesh, "-o", collection, "--sites", sites, "--threads", 1,
                   "--json", *flags)

    call(rubble, "cache", "--clear")
    fracture()
    fresh, hits, readings, baselines = [], [], [], []
    for _ in range(options.repeats):
        for _ in range(RUNS):
            fresh.append(fracture("--no-cache"))
            hits.append(fracture().printed)
            readings.append(run(helper, "read", mesh, collection).printed["ms"])
        if "cgal" in options.peers:
            baselines.append(run(helper, "cgal", mesh, sites, collection))
    assert all(hit["cached"] for hit in hits)

    results.save(f"{mesh.name}-{seed}-rubble", {
        "mesh": mesh.name, "triangles": triangles, "pieces": fresh[0].printed["pieces"],
        "cut_ms": min(r.printed["ms"]["cut"] for r in fresh), "whole_ms": min(r.ms for r in fresh),
        "peak_mb": min(r.peak_mb for r in fresh),
        "hit_ms": min(hit["ms"]["total"] for hit in hits), "read_ms": min(readings)})
    if baselines:
        best = min(baselines, key=lambda baseline: baseline.printed["ms"])
        results.save(f"{mesh.name}-{seed}-cgal", {**best.printed, "peak_mb": best.peak_mb})


def measure(options: Options, results: Results) -> None:
    for mesh in options.meshes or [path for name in GOALS if (path := peers.sample_mesh(name))]:
        say(f"cutting: {mesh.name}")
        with tempfile.TemporaryDirectory(dir=WORK) as folder:
            measure_mesh(mesh, Path(folder), options, results)


def tabulate(options: Options, records: dict[str, Record]) -> Section:
    times: list[list[Cell]] = []
    others: list[list[Cell]] = []
    notes, gains, hits = [], {}, {}
    for name, ours in records.items():
        if not name.endswith(f"-{options.seeds[0]}-rubble"):
            continue
        mesh, cgal = ours["mesh"], records.get(name.removesuffix("rubble") + "cgal", {})
        gains[mesh] = [cgal["ms"] / ours[key] if cgal else None for key in ("cut_ms", "whole_ms")]
        hits[mesh] = ours["hit_ms"] / ours["read_ms"]
        times.append([mesh, ours["triangles"], ours["cut_ms"], ours["whole_ms"], cgal.get("ms"),
                      *gains[mesh]])
        others.append([mesh, ours["pieces"], f"{cgal['matched']:.1%}" if cgal else None,
                       ours["peak_mb"], cgal.get("peak_mb"), ours["hit_ms"], ours["read_ms"]])
        if not cgal:
            notes.append(f"CGAL was not run on {mesh}.")
        elif not same_run(ours, cgal):
            notes.append(f"CGAL's time on {mesh} is from another run.")

    goals = [Goal(f"{what} ÷ CGAL's, on {mesh}", {"": gain}, "at least", limit)
             for mesh, limits in GOALS.items()
             for what, gain, limit in zip(("Speed of the cut", "Speed of the whole command"),
                                          gains.get(mesh, [None, None]), limits)]
    goals.append(Goal("A hit in the fracture cache ÷ reading both files",
                      {mesh: hits.get(mesh) for mesh in GOALS}, "at most", 1.5))
    return Section([table(["Mesh", "Triangles", "Cut, ms", "Whole command, ms", "CGAL, ms",
                           "CGAL ÷ cut", "CGAL ÷ whole"], times),
                    table(["Mesh", "Pieces", "Same as CGAL's", "Peak memory, MB", "CGAL's",
                           "Cache hit, ms", "Reading, ms"], others), " ".join(notes)], goals)
