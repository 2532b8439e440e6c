"""Draws the triangles of an OBJ file from shadeport-run as an SVG picture: obj_to_svg.py MESH.obj > PICTURE.svg"""

import math
import sys
from pathlib import Path

Point = tuple[float, float, float]
SIZE = 280
YAW = 0.5
PITCH = 0.35
LIGHT = (-0.4, 0.5, 0.77)


def turned(x: float, y: float, z: float) -> Point:
    x, z = x * math.cos(YAW) + z * math.sin(YAW), z * math.cos(YAW) - x * math.sin(YAW)
    return x, y * math.cos(PITCH) - z * math.sin(PITCH), z * math.cos(PITCH) + y * math.sin(PITCH)


def read_triangles(path: Path) -> list[list[Point]]:
    rows = [line.split() for line in path.read_text().splitlines() if line]
    points = [turned(*map(float, row[1:])) for row in rows if row[0] == "v"]
    return [[points[int(number) - 1] for number in row[1:]] for row in rows if row[0] == "f"]


def normal_of(triangle: list[Point]) -> list[float]:
    u, v = ([corner[i] - triangle[0][i] for i in range(3)] for corner in triangle[1:])
    return [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)]


def main() -> None:
    triangles = read_triangles(Path(sys.argv[1]))
    scale = 0.48 * SIZE / max(abs(axis) for triangle in triangles for point in triangle for axis in point[:2])
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{SIZE}" height="{SIZE}">')
    print('<g stroke="#16324f" stroke-width="0.6" stroke-linejoin="round">')
    for triangle in sorted(triangles, key=lambda corners: sum(point[2] for point in corners)):
        normal = normal_of(triangle)
        if normal[2] <= 0:
            continue
        lit = max(0.0, sum(normal[i] * LIGHT[i] for i in range(3)) / math.hypot(*normal))
        corners = " ".join(f"{SIZE / 2 + scale * x:.1f},{SIZE / 2 - scale * y:.1f}" for x, y, _ in triangle)
        print(f'<polygon points="{corners}" fill="hsl(205,65%,{30 + 55 * lit:.0f}%)"/>')
    print("</g></svg>")


if __name__ == "__main__":
    main()
