"""Tables and goals, as Markdown that also lines up in a terminal."""
import math
import operator
import re
from dataclasses import dataclass, field
from typing import Mapping, Sequence

NOTHING = "–"
GOAL_HEADS = ["What", "Goal", "Measured, at worst", "Verdict"]
COMPARISONS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}

Cell = str | float | None


def number(value: float) -> str:
    """To three figures, but whole numbers in full."""
    if isinstance(value, int) or value == 0 or not math.isfinite(value):
        return f"{value:,.0f}"
    return f"{value:,.{min(4, max(0, 2 - math.floor(math.log10(abs(value)))))}f}"


def text_of(cell: Cell) -> str:
    return NOTHING if cell is None else cell if isinstance(cell, str) else number(cell)


def table(heads: Sequence[str], rows: Sequence[Sequence[Cell]], labels: int = 1) -> str:
    """The first `labels` columns are set left, and the rest right. An empty column is dropped."""
    columns = []
    for index, (head, *cells) in enumerate(zip(heads, *rows, strict=True)):
        if all(cell is None for cell in cells):
            continue
        texts = [head, *map(text_of, cells)]
        width = max(3, *map(len, texts))
        left = index < labels
        title, *body = [text.ljust(width) if left else text.rjust(width) for text in texts]
        columns.append([title, "-" * (width - 1) + ("-" if left else ":"), *body])
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns))


@dataclass
class Goal:
    """A limit that each of some cases must keep. A case that was not measured is None."""
    name: str
    cases: Mapping[str, float | None]
    comparison: str
    limit: float
    unit: str = ""

    def measured(self) -> dict[str, float]:
        return {case: value for case, value in self.cases.items() if value is not None}

    def verdict(self) -> str:
        values = self.measured().values()
        if not values:
            return "not measured"
        if not all(COMPARISONS[self.comparison](value, self.limit) for value in values):
            return "**missed**"
        if len(values) < len(self.cases):
            return f"only {len(values)} of {len(self.cases)} measured"
        return "met"

    def row(self) -> list[Cell]:
        measured, worst = self.measured(), NOTHING
        if measured:
            pick = min if self.comparison == "at least" else max
            case = pick(measured, key=measured.__getitem__)
            tells = len(self.cases) > 1 and measured[case] != 0
            shown = number(measured[case])
            if shown == number(float(self.limit)) and measured[case] != self.limit:
                shown = f"{measured[case]:,.4g}"  # Or a miss would look like a tie.
            worst = shown + self.unit + (f" ({case})" if tells else "")
        return [self.name, f"{self.comparison} {self.limit:,g}{self.unit}", worst, self.verdict()]


@dataclass
class Section:
    blocks: list[str] = field(default_factory=list)  # Tables and paragraphs.
    goals: list[Goal] = field(default_factory=list)


def goal_table(goals: list[Goal]) -> str:
    return table(GOAL_HEADS, [goal.row() for goal in goals], 4)


def updated_goals(page: str, goals: str) -> str:
    """The page's table of goals, with the rows of another in place of its own, or after them."""
    found = re.search(r"<!-- bench goals -->(.*?)<!-- end -->", page, flags=re.DOTALL)
    rows = [[cell.strip() for cell in line.split("|")[1:-1]]
            for text in (found[1] if found else "", goals)
            for line in text.strip().splitlines()[2:]]
    return table(GOAL_HEADS, list({row[0]: row for row in rows}.values()), 4)


def filled(page: str, texts: Mapping[str, str]) -> str:
    """Replaces what stands between <!-- bench NAME --> and <!-- end -->, for each of the names."""
    def fill(match: re.Match[str]) -> str:
        name = match[1]
        if name not in texts:
            return match[0]
        return f"<!-- bench {name} -->\n\n{texts[name]}\n\n<!-- end -->"
    return re.sub(r"<!-- bench (\w+) -->.*?<!-- end -->", fill, page, flags=re.DOTALL)
