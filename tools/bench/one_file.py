"""One shader for each process, as a build script or a person calls a compiler."""

import shutil
import statistics
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import peers
from measure import Command, best_of, milliseconds, run_chain
from report import Row
from workload import MissingPeerError, Shader, Workload

Chain = Callable[[Shader], Sequence[Command]]
SHADERS = 20


def race(work: Workload, language: str, ours: Chain, theirs: Sequence[Chain]) -> tuple[float, str]:
    """On shaders that we and some peer take, against the fastest peer that takes each."""
    times: list[tuple[float, float]] = []
    for shader in work.of_language(language):
        if len(times) == work.count(SHADERS):
            break
        if not run_chain(ours(shader)).ok:
            continue
        able = [chain(shader) for chain in theirs if run_chain(chain(shader)).ok]
        if able:
            own, *others = best_of(work.repeats, *(partial(run_chain, each) for each in [ours(shader), *able]))
            times.append((own.seconds, min(cost.seconds for cost in others)))
    if not times:
        raise RuntimeError(f"no {language} shader of the list suits both sides")
    own_median, their_median = (milliseconds(statistics.median(side)) for side in zip(*times, strict=True))
    return statistics.geometric_mean(
        [b / a for a, b in times]
    ), f"{own_median} and {their_median}, medians of {len(times)} shaders"


def glsl_to_msl(work: Workload) -> Iterator[Row]:
    module, output = work.scratch / "one.spv", work.scratch / "one.metal"
    ratio, detail = race(
        work,
        "glsl",
        lambda shader: [work.shadeport(shader, "msl", output)],
        [lambda shader: [peers.glslang(shader, module), peers.spirv_cross(module, "msl", output)]],
    )
    yield Row("One GLSL shader to MSL", "glslang, then spirv-cross", 2, ratio, detail)


def hlsl_to_spirv(work: Workload) -> Iterator[Row]:
    output = work.scratch / "one.spv"
    compilers: dict[str, Chain] = {
        "glslang": lambda shader: [peers.glslang(shader, output)],
        "dxc": lambda shader: [peers.dxc(shader, output)],
        "slangc": lambda shader: [peers.slangc(shader, "spirv", output)],
    }
    found = [name for name in compilers if shutil.which(name)]
    missing = ", ".join(name for name in compilers if name not in found)
    if not found:
        raise MissingPeerError(missing)
    ratio, detail = race(
        work, "hlsl", lambda shader: [work.shadeport(shader, "spirv", output)], [compilers[name] for name in found]
    )
    peer = "The faster of " + " and ".join(found) + (f"; {missing} is missing" if missing else "")
    yield Row("One HLSL shader to SPIR-V", peer, 5, ratio, detail)


def hlsl_to_cuda(work: Workload) -> Iterator[Row]:
    output = work.scratch / "one.cu"
    ratio, detail = race(
        work,
        "hlsl",
        lambda shader: [work.shadeport(shader, "cuda", output)],
        [lambda shader: [peers.slangc(shader, "cuda", output)]],
    )
    yield Row("One HLSL shader to CUDA", "slangc", 10, ratio, detail)
