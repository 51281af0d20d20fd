"""Runs clang-tidy on what a build compiles: tidy.py BUILD_FOLDER JOBS

Most of its time goes on the libraries' headers, so each target's batches are checked as one.
That is skipped if it passed before with the same headers, flags, checks and clang-tidy.
"""
import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONFIG = ROOT / ".clang-tidy"
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rubble-tidy"


@functools.cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def check(entry: dict[str, str], version: bytes) -> bool:
    compiler, *words = shlex.split(entry["command"])
    flags = [word for word in words[:words.index("-o")] if word != "-Werror"]
    rule = subprocess.check_output([compiler, *flags, "-M", entry["file"]], text=True)
    key = hashlib.sha256(version + " ".join(flags).encode())
    for name in [str(CONFIG), *shlex.split(rule.replace("\\\n", " "))[1:]]:
        key.update(digest(Path(name)))
    stamp = PASSED / key.hexdigest()
    if stamp.exists():
        return True

    result = subprocess.run(
        ["clang-tidy", "--quiet", f"--config-file={CONFIG}", entry["file"], "--", *flags,
         "-Wno-unknown-warning-option"],
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode == 0:
        stamp.touch()
    else:
        print(result.stdout, flush=True)
    return result.returncode == 0


def merge_batches(entries: list[dict[str, str]]) -> list[dict[str, str]]:
    """The largest come first, so that the jobs end together."""
    groups: dict[Path, list[dict[str, str]]] = {}
    for entry in entries:
        path = Path(entry["file"])
        is_batch = path.parent.name == "Unity" and path.suffix == ".cxx"
        groups.setdefault(path.with_name("tidy.cxx") if is_batch else path, []).append(entry)
    merged = []
    for path, group in sorted(groups.items(), key=lambda item: -len(item[1])):
        if path.name == "tidy.cxx":
            path.write_text("".join(f'#include "{entry["file"]}"\n' for entry in group))
        merged.append({**group[0], "file": str(path)})
    return merged


def main(build: Path, jobs: int) -> bool:
    # The viewer's source is only its bundled page.
    entries = [entry for entry in json.loads((build / "compile_commands.json").read_text())
               if "rubble_viewer.dir" not in entry["command"]]
    version = subprocess.check_output(["clang-tidy", "--version"])
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(jobs) as pool:
        return all(list(pool.map(lambda entry: check(entry, version), merge_batches(entries))))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(not main(Path(sys.argv[1]).resolve(), int(sys.argv[2])))
