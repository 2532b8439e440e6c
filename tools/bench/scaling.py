"""How time and memory grow with a shader. The shaders are HLSL, so that glslang's start does not hide the growth."""

from collections.abc import Callable, Iterator
from functools import partial

from measure import Cost, best_of, milliseconds, run
from report import Row
from workload import Shader, Workload

HEAD = "RWStructuredBuffer<uint> data;\n"


def main_with(body: str) -> str:
    return (
        f"[numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) {{\nuint x = data[id];\n{body}data[id] = x;\n}}\n"
    )


def statement(number: int) -> str:
    return (
        f"uint v{number} = x * {number + 3}u + data[(x + {number}u) & 63u];\nif (v{number} > id) x ^= v{number} >> 3;\n"
    )


def long_shader(size: int) -> str:
    return HEAD + main_with("".join(map(statement, range(size))))


def nested_shader(size: int) -> str:
    def level(n: int) -> str:
        return statement(n) + (f"if (x > {n}u) {{\n" if n % 2 else f"for (uint i{n} = 0; i{n} < x; ++i{n}) {{\n")

    return HEAD + main_with("".join(map(level, range(size))) + "}\n" * size)


def many_functions(size: int) -> str:
    functions = "".join(f"uint f{n}(uint x, uint id) {{\n{statement(n)}return x;\n}}\n" for n in range(size))
    return HEAD + functions + main_with("".join(f"x = f{n}(x, id);\n" for n in range(size)))


SHAPES: list[tuple[str, Callable[[int], str], int]] = [
    ("ten times as long", long_shader, 200),
    ("ten times as deeply nested", nested_shader, 12),
    ("with ten times the functions", many_functions, 200),
]


def growth(work: Workload) -> Iterator[Row]:
    def translate(name: str, text: str) -> Callable[[], Cost]:
        path = work.scratch / f"{name}.hlsl"
        path.write_text(text, encoding="utf-8")
        shader = Shader(path, "hlsl", "main", (), (), is_app=False)
        return partial(run, work.shadeport(shader, "spirv,hlsl,msl,cuda", work.scratch / "grown"))

    for name, make, full_size in SHAPES:
        size = work.count(full_size)
        small, large = best_of(work.repeats, translate("small", make(size)), translate("large", make(10 * size)))
        memory = large.peak_bytes / small.peak_bytes
        detail = f"{milliseconds(large.seconds)} and {milliseconds(small.seconds)}; {memory:.1f}x the memory"
        yield Row(
            f"A shader {name}",
            f"Itself, at {size}",
            12,
            max(large.seconds / small.seconds, memory),
            detail,
            is_ceiling=True,
        )
