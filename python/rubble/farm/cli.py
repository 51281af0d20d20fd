"""Fractures a folder of meshes, or bakes a scene over a grid of values, on a Dask cluster."""
import argparse
import json
import sys
from pathlib import Path
from typing import Any

from .. import _native
from .._basics import Error
from . import Job, Outcome, format_table, fracture_jobs, run, sweep_jobs, write_table


def variation(text: str) -> tuple[str, list[Any]]:
    place, _, values = text.partition("=")
    if not values:
        raise argparse.ArgumentTypeError(f"expected PLACE=VALUES, not {text}")
    try:
        return place, json.loads(f"[{values}]")
    except ValueError:
        return place, [word_or_json(word.strip()) for word in values.split(",")]


def word_or_json(word: str) -> Any:
    try:
        return json.loads(word)
    except ValueError:
        return word


def count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 4096:
        raise argparse.ArgumentTypeError(f"expected a number from 1 to 4096, not {text}")
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    cluster = shared.add_mutually_exclusive_group()
    cluster.add_argument("--scheduler", metavar="ADDRESS", help="Join this cluster")
    cluster.add_argument("--workers", type=count, metavar="N",
                         help="Of a local cluster (default: one for each core)")
    shared.add_argument("--threads", type=count, default=1, metavar="N",
                        help="For each job (default: 1)")
    shared.add_argument("--no-cache", action="store_true", help="Do without the fracture cache")

    parser = argparse.ArgumentParser(prog="rubble-farm", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    fracture = commands.add_parser("fracture", parents=[shared], help="Fracture many meshes")
    fracture.add_argument("inputs", nargs="+", metavar="MESH|FOLDER")
    for key, placeholder, words in _native._settings():
        takes: dict[str, Any] = ({"action": "append", "metavar": placeholder} if placeholder
                                 else {"action": "append_const", "const": "on"})
        fracture.add_argument("--" + key.replace("_", "-"), help=words, **takes)
    sweep = commands.add_parser("sweep", parents=[shared], help="Bake a scene over a grid")
    sweep.add_argument("scene", metavar="SCENE.json")
    sweep.add_argument("--vary", type=variation, action="append", required=True,
                       metavar="PLACE=VALUES", help="As in 'ball.velocity[2]=10,20,30'")
    return parser


def jobs_of(options: argparse.Namespace) -> list[Job]:
    if options.command == "sweep":
        if len(dict(options.vary)) < len(options.vary):
            raise Error("--vary names one place twice")
        return sweep_jobs(options.scene, dict(options.vary), options.output)
    uses = {key: getattr(options, key) or [] for key, _, _ in _native._settings()}
    return fracture_jobs(options.inputs, options.output,
                         **{key: [[use] for use in given] for key, given in uses.items()})


def announce(outcome: Outcome) -> None:
    print(f"{outcome.status}: {outcome.name}", file=sys.stderr, flush=True)


def main() -> int:
    options = make_parser().parse_args()
    try:
        jobs = jobs_of(options)
        options.output.mkdir(parents=True, exist_ok=True)
        cache = None if options.no_cache else _native.default_fracture_cache_folder()
        outcomes = run(jobs, scheduler=options.scheduler, workers=options.workers,
                       threads=options.threads, cache_folder=cache, on_outcome=announce)
        print(format_table(outcomes).encode(errors="replace").decode())
        write_table(outcomes, options.output / "summary.csv")
    except (Error, OSError) as error:
        print(f"rubble-farm: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("rubble-farm: interrupted; run it again to do the rest", file=sys.stderr)
        return 130
    return int(any(outcome.error for outcome in outcomes))
