"""Measures rubble beside its peers, saves the results, and prints each beside its goal.

  scripts/bench                                        everything
  scripts/bench race --scenes wall pile --seeds 1      a little of it
  scripts/bench race --seeds 1 --peers                 rubble alone, against the peers' saved runs
  scripts/bench exports --docs                         one part, written into docs/
  scripts/bench --saved --docs                         what is saved, written into docs/
"""
import argparse
import sys
import time
from pathlib import Path

import allocations
import breaking
import broad_phase
import caches
import chart
import cutting
import destruction
import exports
import large_meshes
import race
import race_tables
import sleepers
import threads
from programs import ROOT, WORK, Failure, say
from report import filled, goal_table, updated_goals
from results import Options, Results, origin, this_run

PARTS = {"race": (race.measure, race_tables.tabulate),
         **{part.__name__: (part.measure, part.tabulate) for part in (
             threads, destruction, breaking, sleepers, allocations, cutting, large_meshes,
             broad_phase, caches, exports)}}
SCENES = race.SCENES + destruction.SCENES + large_meshes.SCENES
PEERS = ["jolt", "bullet", "cgal"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"some of: {', '.join(PARTS)}")
    add("--scenes", nargs="+", choices=SCENES, metavar="NAME", help=f"some of: {', '.join(SCENES)}")
    add("--meshes", nargs="+", type=Path, metavar="FILE", help="closed meshes of your own to cut")
    add("--seeds", nargs="+", type=int, default=[1, 2, 3], metavar="N",
        help="the first is timed, and all are judged (1 2 3)")
    add("--peers", nargs="*", choices=PEERS, default=PEERS, metavar="NAME",
        help=f"those to run, perhaps none ({' '.join(PEERS)})")
    add("--repeats", type=int, default=1, metavar="N", help="of each timing; the best counts (1)")
    add("--cap", type=float, default=20, metavar="SECONDS", help="for Bullet on each scene (20)")
    add("--results", type=Path, default=WORK / "results", metavar="FOLDER",
        help="where results are saved (build/bench/results)")
    add("--saved", action="store_true", help="measure nothing, and show what is saved")
    add("--docs", action="store_true", help="write the parts' saved results into docs/")
    arguments = parser.parse_args()
    for part in set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part '{part}'; choose from {', '.join(PARTS)}")
    if arguments.repeats < 1 or not arguments.cap > 0 or min(arguments.seeds) < 0:
        parser.error("--repeats and --cap must be above 0, and --seeds at least 0")
    if arguments.docs and arguments.scenes:
        parser.error("--docs needs every scene")
    return arguments


def tabulate(parts: list[str], options: Options, folder: Path) -> dict[str, str]:
    """The text of each part that has results, and then of the goals."""
    texts, goals = {}, []
    for part in parts:
        records = Results(folder / part).load()
        section = PARTS[part][1](options, records)
        goals += section.goals
        if records:
            texts[part] = "\n\n".join([*filter(None, section.blocks), origin(records.values())])
    return {**texts, "goals": goal_table(goals)} if goals else texts


def write_docs(parts: list[str], options: Options, folder: Path) -> bool:
    """Returns whether there was enough to write. Other parts' tables and goals stay."""
    texts = tabulate(parts, options, folder)
    if missing := [part for part in parts if part not in texts]:
        say(f"The docs are unchanged, as {folder} has no results of: {', '.join(missing)}")
        return False
    for path in sorted(ROOT.glob("docs/*.md")):
        before = path.read_text()
        goals = texts.get("goals", "")
        if set(parts) != set(PARTS):
            goals = updated_goals(before, goals)
        if (page := filled(before, {**texts, "goals": goals})) != before:
            path.write_text(page)
            say(f"Wrote {path.relative_to(ROOT)}")
    if "race" in parts and (
            svg := chart.draw(race_tables.Standings(Results(folder / "race").load(),
                                                    options.seeds))):
        (ROOT / "docs/race.svg").write_text(svg)
        say("Wrote docs/race.svg")
    return True


def main() -> bool:
    """Returns whether every part ran. To miss a goal is not to fail."""
    arguments = parse_arguments()
    options = Options(arguments.scenes, arguments.meshes, list(dict.fromkeys(arguments.seeds)),
                      arguments.peers, arguments.repeats, arguments.cap)
    parts, failed = arguments.parts or list(PARTS), []
    WORK.mkdir(parents=True, exist_ok=True)
    this_run()
    for part in [] if arguments.saved else parts:
        say(f"== {part}")
        began = time.monotonic()
        try:
            PARTS[part][0](options, Results(arguments.results / part))
        except Failure as failure:
            say(str(failure))
            failed.append(part)
        say(f"{part} took {time.monotonic() - began:.0f} s")

    for name, text in tabulate(parts, options, arguments.results).items():
        print(f"\n## {name}\n\n{text}")
    if failed:
        say(f"\nFailed, so any figures shown are from earlier runs: {', '.join(failed)}")
    elif arguments.docs:
        return write_docs(parts, options, arguments.results)
    return not failed


if __name__ == "__main__":
    sys.exit(not main())
