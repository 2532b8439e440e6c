"""SPIR-V to MSL and HLSL by library calls, which `shadeport-bench-library` makes."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from measure import milliseconds
from report import Row
from workload import MissingPeerError, Workload, find_peer

LIBRARY = "libspirv-cross-c-shared.so"


def spirv_cross_library() -> Path:
    prefix = find_peer("spirv-cross").resolve().parent.parent
    found = sorted(prefix.glob(f"lib*/**/{LIBRARY}*"))
    if not found:
        raise MissingPeerError(f"{LIBRARY}, in the lib folder beside spirv-cross")
    return found[0]


def translate(work: Workload, translator: str, modules: list[Path]) -> tuple[list[float | None], int]:
    """Each module's best seconds, or None if it was refused; and the bytes by which the process grew."""
    command = [str(work.programs / "shadeport-bench-library"), translator, str(work.repeats), *map(str, modules)]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return result["seconds"], result["grown_bytes"]


def spirv_to_text(work: Workload) -> Iterator[Row]:
    library = str(spirv_cross_library())
    manifest = work.manifest(
        "modules", [shader for shader in work.shaders if shader.is_app][: work.count(300)], ["spirv"]
    )
    subprocess.run([work.programs / "shadeport", "build", manifest], capture_output=True, check=False)
    modules = sorted(manifest.parent.rglob("*.spv"))
    for translator in ("shadeport", library):
        modules = [
            each for each, seconds in zip(modules, translate(work, translator, modules)[0], strict=True) if seconds
        ]

    results = [translate(work, translator, modules) for translator in ("shadeport", "shadeport-validating", library)]
    ours, validating, theirs = (sum(each or 0 for each in seconds) for seconds, _ in results)
    detail = f"{milliseconds(ours)} and {milliseconds(theirs)} for {len(modules)} modules; validation adds {milliseconds(validating - ours)}"
    yield Row("SPIR-V to MSL and HLSL, in process", "SPIRV-Cross as a library", 3, theirs / ours, detail)
    own_bytes, their_bytes = results[0][1], results[2][1]
    detail = f"{own_bytes / 2**20:.1f} and {their_bytes / 2**20:.1f} MiB at the peak"
    yield Row("The memory that this takes", "The same", 1, own_bytes / their_bytes, detail, is_ceiling=True)
