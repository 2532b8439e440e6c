"""Measures Shadeport against the peers that are on the PATH, and prints a Markdown table."""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import batches
import emitted
import in_process
import lavapipe
import one_file
import scaling
from report import Row, chart, table
from workload import MissingPeerError, Workload, read_shaders

BENCHMARKS: dict[str, Callable[[Workload], Iterator[Row]]] = {
    "glsl-batch": batches.glsl_batch,
    "glsl-to-msl": one_file.glsl_to_msl,
    "hlsl-to-spirv": one_file.hlsl_to_spirv,
    "in-process": in_process.spirv_to_text,
    "hlsl-to-cuda": one_file.hlsl_to_cuda,
    "build": batches.project_build,
    "scaling": scaling.growth,
    "cuda-kernels": emitted.against_experts,
    "cuda-ballots": emitted.added_ballots,
    "lavapipe": lavapipe.spirv_speed,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 tools/bench", description=__doc__)
    parser.add_argument("list", type=Path, help="the shaders, one JSON object a line, as shadeport-corpus takes them")
    parser.add_argument("checkouts", type=Path, help="the folder that holds OWNER/REPOSITORY for each")
    parser.add_argument("--only", action="append", choices=BENCHMARKS, help="run this benchmark; may be repeated")
    parser.add_argument(
        "--programs",
        type=Path,
        default=Path(__file__).resolve().parents[2] / "build" / "bin",
        help="the folder of an optimised build's programs",
    )
    parser.add_argument("--repeats", type=int, default=3, help="runs, of which the quickest counts")
    parser.add_argument("--scale", type=float, default=1, help="a fraction of the shaders, for a quick look")
    parser.add_argument("--chart", type=Path, help="write the speed-ups to this SVG file")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    try:
        shaders = read_shaders(arguments.list, arguments.checkouts)
    except (OSError, ValueError, KeyError) as error:
        sys.exit(f"cannot read {arguments.list}: {error}")
    if not shaders:
        sys.exit(f"no compute shader of the list is under {arguments.checkouts}")
    rows: list[Row] = []
    skipped: list[str] = []
    with tempfile.TemporaryDirectory() as scratch:
        work = Workload(
            shaders,
            arguments.programs.resolve(),
            Path(scratch),
            os.cpu_count() or 1,
            arguments.repeats,
            arguments.scale,
        )
        for name in arguments.only or BENCHMARKS:
            print(f"Measuring {name}", file=sys.stderr)
            try:
                rows += BENCHMARKS[name](work)
            except MissingPeerError as missing:
                skipped.append(f"Not measured: {name}, which needs {missing}.")
    print(table(rows), *skipped, sep="\n")
    if arguments.chart and any(not row.is_ceiling for row in rows):
        arguments.chart.write_text(chart(rows), encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
