"""The summary of a run."""
import csv
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from .. import _basics
from ._jobs import Outcome


def rows_of(outcomes: Sequence[Outcome]) -> list[list[str]]:
    """The first is the heading."""
    facts = list(dict.fromkeys(key for outcome in outcomes for key in outcome.facts))
    return [["name", "status", *facts, "output", "error"]] + [
        [each.name, each.status, *(str(each.facts.get(key, "")) for key in facts),
         "" if each.error else str(each.output), each.error] for each in outcomes]


def format_table(outcomes: Sequence[Outcome]) -> str:
    rows = [row[:-2] for row in rows_of(outcomes)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows] + [""]
    lines += [f"{each.name} failed: {each.error}" for each in outcomes if each.error]
    counts = Counter(each.status for each in outcomes)
    lines += [", ".join(f"{counts[status]} {status}" for status in ("done", "skipped", "failed"))]
    return "\n".join(lines)


def write_table(outcomes: Sequence[Outcome], path: _basics.Path) -> None:
    """As CSV. The file appears whole or not at all."""
    draft = Path(path).with_name(f".rubble-{os.getpid()}.tmp")
    try:
        with draft.open("w", newline="", encoding="utf-8", errors="surrogateescape") as file:
            csv.writer(file).writerows(rows_of(outcomes))
        draft.replace(Path(path))
    finally:
        draft.unlink(missing_ok=True)
