"""What was asked for, and the saved results: a JSON file for each measurement."""
import datetime
import functools
import json
import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable

from programs import Record


@dataclass
class Options:
    scenes: list[str] | None
    meshes: list[Path] | None
    seeds: list[int]
    peers: list[str]
    repeats: int
    cap: float

    def chosen(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if self.scenes is None or name in self.scenes]


@functools.cache
def this_run() -> Record:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    cores = len(os.sched_getaffinity(0))
    return {"began": datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds"),
            "machine": f"{model[1] if model else platform.machine()} with {cores} cores"}


@dataclass
class Results:
    folder: Path

    def save(self, name: str, record: Record) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        unfinished = self.folder / f"{name}.tmp"
        unfinished.write_text(json.dumps({**record, "run": this_run()}, indent=1) + "\n")
        unfinished.replace(self.folder / f"{name}.json")

    def load(self) -> dict[str, Record]:
        paths = sorted(self.folder.glob("*.json"))
        return {path.stem: json.loads(path.read_text()) for path in paths}


def same_run(a: Record, b: Record) -> bool:
    return bool(a["run"] == b["run"])


def origin(records: Iterable[Record]) -> str:
    runs = sorted({f"{r['run']['machine']}, {r['run']['began'][:10]}" for r in records})
    return f"Measured on {'; '.join(runs)}."
