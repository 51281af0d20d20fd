"""A whole fracture or bake, in short steps between which Blender can draw."""
import subprocess
import tempfile
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import bpy

from . import result
from .glb import Reader
from .stage import Refusal, Stage

WAITING = "Running rubble"


def call(arguments: list[str], stage: Stage, warnings: list[str]) -> Iterator[str]:
    chosen = bpy.context.preferences.addons[__package__].preferences.program
    log = stage.folder / "log.txt"
    with log.open("wb") as errors:
        try:
            process = subprocess.Popen([bpy.path.abspath(chosen), *arguments], cwd=stage.folder,
                                       stdout=subprocess.DEVNULL, stderr=errors)
        except OSError as error:
            raise Refusal(f"Cannot run {chosen}: {error.strerror}. "
                          "Set the rubble program in the add-on's preferences") from None
    try:
        while process.poll() is None:
            yield WAITING
    finally:
        process.kill()
        process.wait()
    lines = [stage.in_artists_words(line)
             for line in log.read_text("utf-8", "replace").splitlines()]
    if process.returncode != 0:
        raise Refusal(lines[-1] if lines else f"rubble ended with code {process.returncode}")
    warnings += [line.removeprefix("warning: ") for line in lines]


def steps(still: bool, warnings: list[str]) -> Generator[str, None, None]:
    """Yields what it is doing. If it fails or is closed early, the last result stays."""
    scene = bpy.context.scene
    with tempfile.TemporaryDirectory(prefix="rubble-") as folder:
        stage = Stage(scene, Path(folder), still)
        yield from stage.write(bpy.context)
        yield from call(["bake", "scene.json", "-o", "baked.rcache"], stage, warnings)
        yield from call(["export", "baked.rcache", "-o", "baked.glb"], stage, warnings)
        file = Reader(Path(folder, "baked.glb"))
    collection: Any = bpy.data.collections.new("rubble, loading")
    try:
        yield from result.build(file, stage, collection)
        result.show(scene, collection, stage)
    except BaseException:
        result.delete(collection)
        raise
