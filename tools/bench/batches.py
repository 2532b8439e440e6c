"""Many shaders at once, under `shadeport build`."""

import re
import subprocess
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import peers
from measure import Command, Cost, best_of, milliseconds, run, run_chains
from report import Row
from workload import Shader, Workload


def translatable(work: Workload, shaders: list[Shader], targets: list[str]) -> list[Shader]:
    manifest = work.manifest("trial", shaders, targets)
    subprocess.run([work.programs / "shadeport", "build", manifest], capture_output=True, check=False)
    built = [path.stem for path in manifest.parent.rglob("*") if re.fullmatch(r"\d+", path.stem)]
    return [shader for number, shader in enumerate(shaders) if built.count(str(number)) == len(targets)]


def full_build(work: Workload, shaders: list[Shader], targets: list[str], cores: int) -> Cost:
    return rebuild(work, work.manifest("build", shaders, targets), cores)


def rebuild(work: Workload, manifest: Path, cores: int) -> Cost:
    return run([work.programs / "shadeport", "build", manifest, "-j", str(cores)])


def peer_chain(work: Workload, number: int, shader: Shader) -> Sequence[Command]:
    module = work.scratch / f"{number}.spv"
    crossed = [peers.spirv_cross(module, target, module.with_suffix(f".{target}")) for target in ("msl", "hlsl")]
    return [peers.glslang(shader, module), *crossed]


def glsl_batch(work: Workload) -> Iterator[Row]:
    targets, wanted = ["msl", "hlsl"], work.count(200)
    candidates = translatable(work, work.of_language("glsl")[: 2 * wanted], targets)
    _, trials = run_chains([peer_chain(work, *each) for each in enumerate(candidates)], work.cores)
    shaders = [shader for shader, cost in zip(candidates, trials, strict=True) if cost.ok][:wanted]
    chains = [peer_chain(work, *each) for each in enumerate(shaders)]
    # The peers take so long that one run of theirs is steady.
    (ours,) = best_of(work.repeats, partial(full_build, work, shaders, targets, work.cores))
    theirs, _ = run_chains(chains, work.cores)
    detail = f"{milliseconds(ours.seconds)} and {milliseconds(theirs)}, on {work.cores} cores"
    yield Row(
        f"{len(shaders)} GLSL shaders to MSL and HLSL", "glslang, then spirv-cross", 20, theirs / ours.seconds, detail
    )


def project_build(work: Workload) -> Iterator[Row]:
    targets, wanted = ["spirv", "hlsl", "msl", "cuda"], work.count(300)
    shaders = translatable(work, work.shaders[: wanted * 5 // 4], targets)[:wanted]
    one, two = best_of(work.repeats, *(partial(full_build, work, shaders, targets, cores) for cores in (1, 2)))
    (idle,) = best_of(5 * work.repeats, partial(rebuild, work, work.scratch / "build" / "shaders.toml", 2))
    detail = f"{milliseconds(idle.seconds)} and {milliseconds(two.seconds)}"
    yield Row(
        f"A build of {len(shaders)} shaders with nothing to do",
        "One full build",
        100,
        two.seconds / idle.seconds,
        detail,
    )
    detail = f"{milliseconds(two.seconds)} and {milliseconds(one.seconds)}"
    yield Row("That full build on two cores", "One core", 1.8, one.seconds / two.seconds, detail)
