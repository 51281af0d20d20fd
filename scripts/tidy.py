"""Runs clang-tidy on every source file of a build: tidy.py BUILD_FOLDER JOBS

Nearly all of clang-tidy's time goes into the system's headers, so files with the same flags are
checked several at a time, as one. A batch that fails is halved until the fault lies in one file.
A file is skipped if it passed before with the same headers, flags, checks and clang-tidy.
"""
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONFIG = ROOT / ".clang-tidy"
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rubble-tidy"
BATCH_SIZE = 8


@dataclass(frozen=True)
class Source:
    path: Path
    flags: tuple[str, ...]
    stamp: Path  # Exists if the file has passed.


@functools.cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def read_source(entry: dict[str, str], version: bytes) -> Source:
    compiler, *words = shlex.split(entry["command"])
    flags = tuple(word for word in words[:words.index("-o")] if word != "-Werror")
    rule = subprocess.check_output([compiler, *flags, "-M", entry["file"]], text=True)
    key = hashlib.sha256(version + " ".join(flags).replace(str(ROOT), "").encode())
    for path in [str(CONFIG), *shlex.split(rule.replace("\\\n", " "))[1:]]:
        key.update(digest(Path(path)))
    return Source(Path(entry["file"]), flags, PASSED / key.hexdigest())


def batches(sources: list[Source]) -> list[list[Source]]:
    groups: dict[object, list[Source]] = {}
    for source in sources:
        # A macro would change the meaning of the files that follow it.
        alone = re.search(rb"^#\s*(define|undef)", source.path.read_bytes(), re.MULTILINE)
        groups.setdefault(source.path if alone else source.flags, []).append(source)
    return [group[first:first + BATCH_SIZE]
            for group in groups.values() for first in range(0, len(group), BATCH_SIZE)]


def tidy(path: str, flags: tuple[str, ...]) -> subprocess.CompletedProcess[str]:
    command = ["clang-tidy", "--quiet", f"--config-file={CONFIG}", path, "--", *flags]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def check(batch: list[Source]) -> bool:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.writelines(f'#include "{source.path}"  // NOLINT\n' for source in batch)
        joined.flush()
        result = tidy(joined.name if len(batch) > 1 else str(batch[0].path), batch[0].flags)
    if result.returncode == 0:
        for source in batch:
            source.stamp.touch()
        return True
    if len(batch) == 1:
        print(result.stdout, flush=True)
        return False
    half = len(batch) // 2
    return all([check(batch[:half]), check(batch[half:])])


def main(build: Path, jobs: int) -> bool:
    entries = [entry for entry in json.loads((build / "compile_commands.json").read_text())
               if entry["file"].endswith(".cpp") and build not in Path(entry["file"]).parents]
    version = subprocess.check_output(["clang-tidy", "--version"])
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(jobs) as pool:
        sources = pool.map(lambda entry: read_source(entry, version), entries)
        changed = [source for source in sources if not source.stamp.exists()]
        print(f"{len(changed)} of {len(entries)} files need checking", flush=True)
        return all(list(pool.map(check, batches(changed))))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(not main(Path(sys.argv[1]).resolve(), int(sys.argv[2])))
