"""A collection is pickled as the bytes of its file."""
import tempfile
from pathlib import Path
from typing import Any

from . import _native


def collection_from(content: bytes) -> _native.Collection:
    with tempfile.TemporaryDirectory(prefix="rubble-") as folder:
        (path := Path(folder, "a.rgc")).write_bytes(content)
        return _native.load_collection(path)


def reduce_collection(collection: _native.Collection) -> Any:
    with tempfile.TemporaryDirectory(prefix="rubble-") as folder:
        _native.save_collection(collection, path := Path(folder, "a.rgc"))
        return collection_from, (path.read_bytes(),)
