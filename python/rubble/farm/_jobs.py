"""The two kinds of job, and how a worker does one only once."""
import hashlib
import itertools
import json
import os
import pickle
import time
import warnings
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .. import _basics, _native
from .._basics import Error
from .._scenes import bake, load_scene, scene_text
from ._grid import changed, label_of


@dataclass(frozen=True)
class Outcome:
    name: str
    status: str  # "done", "skipped" or "failed"
    output: Path
    facts: dict[str, Any] = field(default_factory=dict)
    error: str = ""


@dataclass(frozen=True)
class Job(ABC):
    name: str
    output: Path

    @abstractmethod
    def settings(self) -> Any:
        """With the inputs, all that decides the output."""

    @abstractmethod
    def inputs(self) -> list[Path]:
        pass

    @abstractmethod
    def work(self, threads: int, cache_folder: Path | None) -> dict[str, Any]:
        """Writes the output, and returns facts for the table."""

    def labels(self) -> dict[str, Any]:
        return {}

    def failure(self, cause: str) -> Outcome:
        return Outcome(self.name, "failed", self.output, self.labels(), cause)

    def run(self, threads: int, cache_folder: Path | None) -> Outcome:
        """A hidden stamp beside the output says what it was made from."""
        stamp = self.output.with_name(f".{self.output.name}.done")
        try:
            recipe = [_native.__version__, self.settings(), *map(input_digest, self.inputs())]
            key = hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()
            if (facts := recall(stamp, key, self.output)) is not None:
                return Outcome(self.name, "skipped", self.output, self.labels() | facts)
            self.output.parent.mkdir(parents=True, exist_ok=True)
            start = time.monotonic()
            facts = self.work(threads, cache_folder)
            facts["seconds"] = round(time.monotonic() - start, 2)
            stamp.write_text(json.dumps([key, digest(self.output), facts]))
            return Outcome(self.name, "done", self.output, self.labels() | facts)
        except (Error, OSError) as error:
            return self.failure(str(error))


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def input_digest(path: Path) -> str:
    """A mesh counts as it is imported, so with its buffers, materials and textures."""
    if not path.is_file():
        return ""  # The job will say so.
    if path.suffix.lower() not in _native.mesh_extensions():
        return digest(path)
    try:
        with warnings.catch_warnings(action="ignore"):
            mesh = pickle.dumps(_native.import_mesh(path))
        return digest(path) + hashlib.sha256(mesh).hexdigest()
    except Error:
        return digest(path)


def recall(stamp: Path, key: str, output: Path) -> dict[str, Any] | None:
    try:
        made_from, made, facts = json.loads(stamp.read_text())
        return facts if [made_from, made] == [key, digest(output)] else None
    except (OSError, ValueError):
        return None


@dataclass(frozen=True)
class FractureJob(Job):
    mesh: Path
    flags: dict[str, list[str]]

    def settings(self) -> Any:
        return self.flags

    def inputs(self) -> list[Path]:
        return [self.mesh, *(Path(self.flags[key][-1]) for key in FILE_FLAGS if key in self.flags)]

    def work(self, threads: int, cache_folder: Path | None) -> dict[str, Any]:
        made = json.loads(
            _native._fracture_file(self.mesh, self.output, self.flags, threads, cache_folder))
        return {"pieces": made["pieces"], "bonds": made["bonds"], "cached": made["cached"],
                "repairs": "; ".join(made["repairs"])}


FILE_FLAGS = ("sites", "interior_texture")


def plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def flag_uses(value: Any) -> list[str]:
    """What would follow each use of the flag on the command line."""
    value = plain(value)
    if not isinstance(value, (list, tuple)):
        return [] if value is False or value is None else [str(value)]
    if all(isinstance(item, (list, tuple)) for item in value):
        return [flag_uses(item)[0] for item in value]
    return [",".join(map(str, value))]


def fracture_jobs(inputs: Sequence[_basics.Path], folder: _basics.Path,
                  **settings: Any) -> list[Job]:
    """One for each mesh, or mesh in a folder. The settings are the flags of `rubble fracture`."""
    if unknown := settings.keys() - {key for key, _, _ in _native._settings()}:
        raise TypeError(f"unexpected keyword argument {unknown.pop()!r}")
    flags = {key: uses for key, value in settings.items() if (uses := flag_uses(value))}
    flags |= {key: [os.path.abspath(flags[key][-1])] for key in FILE_FLAGS if key in flags}
    return [FractureJob(str(mesh), output.absolute(), mesh.absolute(), flags)
            for mesh, output in _native._plan_batch(inputs, folder, flags)]


@dataclass(frozen=True)
class BakeJob(Job):
    scene: dict[str, Any]
    folder: Path
    values: dict[str, Any]

    def settings(self) -> Any:
        return self.scene

    def labels(self) -> dict[str, Any]:
        return self.values

    def inputs(self) -> list[Path]:
        with scene_text(self.scene, self.folder) as (text, path):
            return _native._scene_inputs(text, path)[1:]

    def work(self, threads: int, cache_folder: Path | None) -> dict[str, Any]:
        made = bake(self.scene, self.output, folder=self.folder, threads=threads,
                    cache_folder=cache_folder)
        return {"pieces": made.pieces, "broken_bonds": made.broken_bonds,
                "state_hash": f"{made.state_hash:016x}"}


def sweep_jobs(scene: _basics.Path, grid: Mapping[str, Sequence[Any]],
               folder: _basics.Path) -> list[Job]:
    """One for each combination of values. A key is a place, such as "ball.velocity[2]"."""
    source, original = Path(scene).absolute(), load_scene(scene)
    lists = [list(map(plain, values)) for values in grid.values() if not isinstance(values, str)]
    if len(lists) < len(grid) or not all(lists):
        raise Error("each place in a sweep needs a list of at least one value")
    jobs: dict[str, Job] = {}
    for combination in itertools.product(*lists):
        values = dict(zip(grid, combination))
        name = "-".join([source.stem, *map(label_of, combination)])
        jobs[name] = BakeJob(name, Path(folder, f"{name}.rcache").absolute(),
                             changed(original, values), source.parent, values)
    return list(jobs.values())
