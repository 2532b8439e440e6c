"""The results, as a Markdown table and as a chart."""

import math
from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class Row:
    work: str
    peer: str
    goal: float
    ratio: float
    detail: str
    is_ceiling: bool = False  # The goal is the most that the ratio may be, not the least.

    @property
    def is_met(self) -> bool:
        return self.ratio <= self.goal if self.is_ceiling else self.ratio >= self.goal


def times(ratio: float) -> str:
    return f"{ratio:.0f}x" if ratio >= 20 else f"{ratio:.1f}x" if ratio >= 2 else f"{ratio:.2f}x"


def table(rows: list[Row]) -> str:
    lines = ["| Work | Against | Goal | Ratio | Met | Measured |", "|---|---|---|---|---|---|"]
    for row in rows:
        goal = f"{'at most ' if row.is_ceiling else ''}{row.goal:g}x"
        cells = [row.work, row.peer, goal, times(row.ratio), "Yes" if row.is_met else "No", row.detail]
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines) + "\n"


def chart(rows: list[Row]) -> str:
    """A bar for each speed-up on a logarithmic axis, with a tick at its goal."""
    bars = [row for row in rows if not row.is_ceiling]
    left, decade, step = 360, 130, 30
    decades = max(1, math.ceil(math.log10(max(max(row.ratio, row.goal) for row in bars))))
    width, height = left + decade * decades + 60, step * len(bars) + 50

    def x(ratio: float) -> int:
        return left + round(decade * math.log10(max(ratio, 1)))

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{left}" y="{height - 6}">Times faster; the black tick is the goal</text>',
    ]
    for power in (10**exponent for exponent in range(decades + 1)):
        parts.append(f'<path d="M{x(power)} 4V{height - 42}" stroke="#ccc"/>')
        parts.append(f'<text x="{x(power)}" y="{height - 26}" text-anchor="middle">{power}</text>')
    for number, row in enumerate(bars):
        top = 10 + number * step
        colour = "#2a7ab0" if row.is_met else "#d08a2c"
        parts.append(f'<text x="{left - 8}" y="{top + 14}" text-anchor="end">{escape(row.work)}</text>')
        parts.append(f'<rect x="{left}" y="{top}" width="{max(x(row.ratio) - left, 1)}" height="18" fill="{colour}"/>')
        parts.append(f'<path d="M{x(row.goal)} {top - 3}v24" stroke="black" stroke-width="2"/>')
        parts.append(f'<text x="{x(max(row.ratio, row.goal)) + 6}" y="{top + 14}">{times(row.ratio)}</text>')
    return "\n".join([*parts, "</svg>"]) + "\n"
