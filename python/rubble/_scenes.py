"""Scene files, and scenes as dicts. See docs/scenes.md."""
import json
import os
import pathlib
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from . import _native
from ._basics import Error, Path, Progress
from ._results import BakeSummary

# Stands for a dict's file, which decides where its paths start.
NO_FILE = "<scene>"


def load_scene(path: Path) -> dict[str, Any]:
    """Reads and checks a scene file. Its paths stay relative to its folder."""
    try:
        text = pathlib.Path(path).read_bytes().decode("utf-8", "surrogateescape")
    except OSError as error:
        raise Error(f"{path}: {error.strerror}") from None
    _native._scene_inputs(text, path)
    strings_or_comments = r'("(?:[^"\\]|\\.)*")|//[^\r\n]*|/\*.*?\*/'
    bare = re.sub(strings_or_comments, lambda found: found[1] or " ", text, flags=re.S)
    return dict(json.loads(bare.removeprefix("\ufeff")))


@contextmanager
def scene_text(scene: Mapping[str, Any], folder: Path) -> Iterator[tuple[str, pathlib.Path]]:
    """Gives a dict as a file's text and path. Errors then name the key, as it has no lines."""
    path = pathlib.Path(folder, NO_FILE)
    with tempfile.TemporaryDirectory(prefix="rubble-") as scratch:
        def plain(value: object) -> Any:
            if isinstance(value, _native.Collection):
                saved = os.path.join(scratch, f"{id(value)}.rgc")
                if not os.path.exists(saved):
                    _native.save_collection(value, saved)
                return saved
            if isinstance(value, (np.ndarray, np.generic)):
                return value.tolist()
            if isinstance(value, os.PathLike):
                return os.fspath(value)
            raise TypeError(f"a scene cannot hold a {type(value).__name__}")

        try:
            text = json.dumps(dict(scene), default=plain, allow_nan=False)
        except ValueError:
            raise Error('scene: a number is not finite; a strength can be "unbreakable"') from None
        try:
            yield text, path
        except Error as error:
            raise Error(str(error).replace(f"{path}:1:", "scene:")) from None


def bake(scene: Path | Mapping[str, Any], cache: Path, *, folder: Path = ".",
         report: Path | None = None, trace: Path | None = None, error: float | None = None,
         threads: int = 0, cache_folder: Path | None = None,
         progress: Progress | None = None) -> BakeSummary:
    """Simulates a scene file, or a dict whose paths start at `folder`, and records it."""
    rest = cache, report, trace, error, threads, cache_folder, progress
    if not isinstance(scene, Mapping):
        return _native._bake(None, scene, *rest)
    with scene_text(scene, folder) as (text, path):
        return _native._bake(text, path, *rest)
