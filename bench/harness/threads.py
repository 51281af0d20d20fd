"""Two threads against one, and what that predicts for many."""
import json
import tempfile
from collections import defaultdict
from pathlib import Path

from programs import WORK, Record, bake, say
from race import scene_file
from report import Cell, Goal, Section, table
from results import Options, Results

SCENES = ["pile10k", "tower"]
CORES = 16


def serial_ms(events: list[Record]) -> dict[str, float]:
    """For each stage of a trace, the time in the mean step during which no task was running."""
    serial_us: dict[str, float] = defaultdict(float)
    steps, covered_until = 0, 0.0
    for event in sorted((e for e in events if "cat" in e), key=lambda e: e["ts"]):
        if event["cat"] == "step":
            steps += 1
        elif event["cat"] == "stage":
            serial_us[event["name"]] += event["dur"]
        elif (end := event["ts"] + event["dur"]) > covered_until:
            serial_us[event["name"]] -= end - max(event["ts"], covered_until)
            covered_until = end
    return {stage: us / 1000 / steps for stage, us in serial_us.items()}


def fitted_share(one_ms: float, two_ms: float) -> float:
    """The serial share with which Amdahl's law gives these times on one and two threads."""
    return min(max(2 * two_ms / one_ms - 1, 0.0), 1.0)


def speed_up(one_ms: dict[str, float], shares: dict[str, float], cores: int) -> float:
    return sum(one_ms.values()) / sum(ms * (shares[stage] + (1 - shares[stage]) / cores)
                                      for stage, ms in one_ms.items())


def measure(options: Options, results: Results) -> None:
    for name in options.chosen(SCENES):
        say(f"threads: {name}")
        scene = scene_file(name, options.seeds[0])
        pairs = [[bake(scene, threads).printed for threads in (1, 2)]
                 for _ in range(options.repeats)]
        one, two = [min(runs, key=lambda run: run["step_ms"]["mean"]) for runs in zip(*pairs)]
        with tempfile.TemporaryDirectory(dir=WORK) as folder:
            trace = Path(folder) / "trace.json"
            bake(scene, 2, "--trace", trace)
            serial = serial_ms(json.loads(trace.read_text())["traceEvents"])
        results.save(name, {"step_ms": [one["step_ms"]["mean"], two["step_ms"]["mean"]],
                            "stage_ms": [one["stage_ms"], two["stage_ms"]], "serial_ms": serial})


def scene_blocks(name: str, record: Record) -> list[str]:
    one, two = record["stage_ms"]
    one = {stage: ms for stage, ms in one.items() if ms > 0}
    traced = {stage: min(record["serial_ms"][stage] / ms, 1.0) for stage, ms in one.items()}
    fitted = {stage: fitted_share(ms, two[stage]) for stage, ms in one.items()}
    rows: list[list[Cell]] = [
        [f"`{stage}`", f"{ms:.3f}", f"{two[stage]:.3f}", f"{traced[stage]:.0%}",
         f"{fitted[stage]:.0%}"] for stage, ms in one.items()]
    rows.append(["The step", *(f"{ms:.3f}" for ms in record["step_ms"]),
                 *(f"{1 / speed_up(one, shares, 10**9):.0%}" for shares in (traced, fitted))])
    heads = [f"`{name}`", "One thread, ms", "Two, ms", "Serial share, traced", "Fitted"]
    return [table(heads, rows),
            f"The fitted shares predict {speed_up(one, fitted, CORES):.1f} times one thread on "
            f"{CORES} cores. The traced shares would allow {speed_up(one, traced, CORES):.1f}."]


def tabulate(options: Options, records: dict[str, Record]) -> Section:
    section = Section()
    for name in SCENES:
        gain = None
        if name in records:
            section.blocks += scene_blocks(name, records[name])
            gain = records[name]["step_ms"][0] / records[name]["step_ms"][1]
        section.goals.append(Goal(f"Two threads ÷ one, on `{name}`", {"": gain}, "at least", 1.7))
    return section
