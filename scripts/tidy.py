"""Runs clang-tidy on a build's source files, or on some: tidy.py BUILD_FOLDER JOBS [FILE...]

Nearly all of clang-tidy's time goes into the system's headers, so files with the same flags are
checked many at a time, as one. A batch that fails is split until the fault lies in one file.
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
BATCH_SIZE = 64
# As CMake passes it to g++ and to clang. clang-tidy cannot read that of g++.
PRECOMPILED_HEADER = re.compile(r" (-Xclang )?-include(-pch)? (-Xclang )?"
                                r'("[^"]*cmake_pch[^"]*"|\S*cmake_pch\S*)')
# What is declared in a namespace starts at the margin, and is named before the first bracket or =.
DECLARATION = re.compile(r"^(?!namespace|template|TEST_CASE|static_assert)[a-zA-Z][^(={;\n]*?"
                         r"[ &*](\w+)(?: :.*)? ?[(={[]", re.MULTILINE)


@dataclass(frozen=True)
class Source:
    path: Path
    flags: tuple[str, ...]
    stamp: Path  # Exists if the file has passed.
    own_names: frozenset[str]
    header_names: frozenset[str]

    def clashes(self, other: "Source") -> bool:
        """A guess at whether the two would not compile as one."""
        return bool(self.own_names & (other.own_names | other.header_names)
                    or other.own_names & self.header_names)


@functools.cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


@functools.cache
def declared_names(path: Path) -> frozenset[str]:
    text = path.read_text() if ROOT in path.parents else ""
    # Tests use every namespace at once.
    inner = ROOT / "tests" not in path.parents and re.search(r"^namespace \w+(::\w+)+", text, re.M)
    return frozenset(f"{inner[0] if inner else ''}::{name}" for name in DECLARATION.findall(text))


def read_source(entry: dict[str, str], version: bytes) -> Source:
    compiler, *words = shlex.split(PRECOMPILED_HEADER.sub("", entry["command"]))
    flags = tuple(word for word in words[:words.index("-o")] if word != "-Werror")
    rule = subprocess.check_output([compiler, *flags, "-M", entry["file"]], text=True)
    key = hashlib.sha256(version + " ".join(flags).replace(str(ROOT), "").encode())
    path, *headers = map(Path, shlex.split(rule.replace("\\\n", " "))[1:])
    for file in [CONFIG, path, *headers]:
        key.update(digest(file))
    header_names = frozenset().union(*map(declared_names, headers))
    return Source(path, flags, PASSED / key.hexdigest(), declared_names(path) - header_names,
                  header_names)


def batches(sources: list[Source]) -> list[list[Source]]:
    """The largest first, so that the jobs end together."""
    alone: list[list[Source]] = []
    shared: list[list[Source]] = []
    for source in sources:
        # A macro would change the meaning of the files that follow it.
        if re.search(rb"^#\s*(define|undef)", source.path.read_bytes(), re.MULTILINE):
            alone.append([source])
            continue
        for batch in shared:
            if (batch[0].flags == source.flags and len(batch) < BATCH_SIZE
                    and not any(map(source.clashes, batch))):
                batch.append(source)
                break
        else:
            shared.append([source])
    return sorted(alone + shared, key=len, reverse=True)


def tidy(batch: list[Source]) -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.writelines(f'#include "{source.path}"  // NOLINT\n' for source in batch)
        joined.flush()
        command = ["clang-tidy", "--quiet", f"--config-file={CONFIG}",
                   joined.name if len(batch) > 1 else str(batch[0].path),
                   "--", *batch[0].flags, "-ferror-limit=0"]
        return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def split(batch: list[Source], errors: str) -> list[list[Source]]:
    """Into the files that have errors and the rest, or else into halves."""
    names = set(re.findall(r"^(.*):\d+:\d+: error:", errors, re.MULTILINE))
    blamed = [source for source in batch if str(source.path) in names]
    if 0 < len(blamed) < len(batch):
        return [[source for source in batch if source not in blamed], blamed]
    return [batch[:len(batch) // 2], batch[len(batch) // 2:]]


def check(batch: list[Source]) -> bool:
    result = tidy(batch)
    if result.returncode == 0:
        for source in batch:
            source.stamp.touch()
        return True
    if len(batch) == 1:
        print(result.stdout, flush=True)
        return False
    return all([check(part) for part in split(batch, result.stdout)])


def main(build: Path, jobs: int, only: set[Path]) -> bool:
    entries = [entry for entry in json.loads((build / "compile_commands.json").read_text())
               if entry["file"].endswith(".cpp") and build not in Path(entry["file"]).parents]
    if only:
        entries = [entry for entry in entries if Path(entry["file"]) in only]
        if len(entries) < len(only):
            sys.exit(f"Some of those are not source files of {build}")
    version = subprocess.check_output(["clang-tidy", "--version"])
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(jobs) as pool:
        sources = pool.map(lambda entry: read_source(entry, version), entries)
        changed = [source for source in sources if not source.stamp.exists()]
        print(f"{len(changed)} of {len(entries)} files need checking", flush=True)
        return all(list(pool.map(check, batches(changed))))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(not main(Path(sys.argv[1]).resolve(), int(sys.argv[2]),
                      {Path(name).resolve() for name in sys.argv[3:]}))
