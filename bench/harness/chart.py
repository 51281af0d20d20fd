"""The race as bars, in SVG. It has no background, and its colours read on white and on black."""
import math
from statistics import geometric_mean
from typing import Iterator

from race import SCENES
from race_tables import BOX3D, Standings

INK, ACCENT = "#7a828c", "#dd5f1b"
STYLES = {"rubble": f'fill="{ACCENT}"',
          "Box3D, estimated": 'fill="#3d8bd4" fill-opacity="0.3" stroke="#3d8bd4"',
          "Jolt": f'fill="{INK}"',
          "Bullet": 'fill="#3fa08a"'}
WIDTH, HEIGHT = 760, 330
LEFT, TOP, BASE = 34, 78, 296  # Of the plot.
BAR, GAP = 19, 3


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{words}</text>'


def groups(race: Standings) -> dict[str, list[float | None]]:
    """Speeds as multiples of Jolt's, in the order of STYLES."""
    speeds = {scene: [race.speed(scene), BOX3D[scene], 1, race.speed(scene, "bullet")]
              for scene in SCENES if race.speed(scene)}
    if race.mean_speed():
        speeds["geom. mean"] = [race.mean_speed(), geometric_mean(BOX3D.values()), 1,
                                race.mean_speed("bullet")]
    return speeds


def legend(names: list[str]) -> Iterator[str]:
    x = 1.0
    for name in names:
        yield f'<rect x="{x}" y="34" width="11" height="11" rx="2" {STYLES[name]}/>'
        yield text(x + 17, 44, name)
        x += 38 + 6.6 * len(name)


def grid(top_speed: float) -> Iterator[str]:
    for speed in range(0, math.floor(top_speed) + 1, math.ceil(top_speed / 6)):
        y = BASE - (BASE - TOP) * speed / top_speed
        yield (f'<path d="M{LEFT} {y:.1f}H{WIDTH}" stroke="{INK}" '
               f'stroke-opacity="{0.2 if speed else 0.7}"/>')
        yield text(LEFT - 7, y + 4, f"{speed}×", 'text-anchor="end" font-size="11"')


def bars(middle: float, speeds: list[float | None], top_speed: float) -> Iterator[str]:
    shown = [(name, speed) for name, speed in zip(STYLES, speeds) if speed]
    for i, (name, speed) in enumerate(shown):
        x = middle + (i - len(shown) / 2) * (BAR + GAP) + GAP / 2
        height = (BASE - TOP) * speed / top_speed
        yield (f'<rect x="{x:.1f}" y="{BASE - height:.1f}" width="{BAR}" height="{height:.1f}" '
               f'rx="2" {STYLES[name]}/>')
        ours = name == "rubble"
        style = f'fill="{ACCENT}" font-size="14" font-weight="600"' if ours else 'font-size="10"'
        label = f"{speed:.1f}×" if ours else f"{round(speed, 1):g}"
        yield text(x + BAR / 2, BASE - height - 5, label, f'text-anchor="middle" {style}')


def draw(race: Standings) -> str | None:
    """None unless both rubble and Jolt were timed."""
    speeds = groups(race)
    if not speeds:
        return None
    top_speed = max(speed for group in speeds.values() for speed in group if speed)
    title = "Speed on one thread, as a multiple of Jolt's"
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
             f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="system-ui, sans-serif" font-size="12" '
             f'fill="{INK}" role="img">', f"<title>{title}</title>",
             text(0, 18, title, 'font-size="16" font-weight="600"'),
             *legend([name for name, *of in zip(STYLES, *speeds.values()) if any(of)]),
             *grid(top_speed)]
    for i, (name, group) in enumerate(speeds.items()):
        middle = LEFT + (WIDTH - LEFT) * (i + 0.5) / len(speeds)
        weight = 400 if name in SCENES else 600
        parts += [*bars(middle, group, top_speed),
                  text(middle, BASE + 20, name, f'text-anchor="middle" font-weight="{weight}"')]
    return "\n".join([*parts, "</svg>\n"])
