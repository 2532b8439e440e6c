"""The shaders, programs and scratch folder that the benchmarks share."""

import json
import random
import shutil
from dataclasses import dataclass
from pathlib import Path

from measure import Command


class MissingPeerError(Exception):
    """Names the program that a benchmark cannot do without."""


@dataclass(frozen=True)
class Shader:
    path: Path
    language: str
    entry: str
    defines: tuple[str, ...]
    include_dirs: tuple[Path, ...]
    is_app: bool

    def preprocessor_flags(self) -> list[str]:
        return [f"-D{define}" for define in self.defines] + [f"-I{folder}" for folder in self.include_dirs]


def read_shaders(listing: Path, checkouts: Path) -> list[Shader]:
    """The list's GLSL and HLSL compute shaders in a seeded order, shipped code before test suites."""
    shaders = []
    for line in listing.read_text(encoding="utf-8").splitlines():
        entry = json.loads(line)
        root = checkouts.resolve() / entry.get("repo", "")
        path = root / entry["path"]
        if entry["stage"] == "comp" and entry["lang"] in ("glsl", "hlsl") and path.suffix != ".test" and path.exists():
            folders = tuple(root / folder for folder in entry.get("include_dirs", []))
            is_app = entry.get("kind", "app") == "app"
            defines = tuple(entry.get("defines", []))
            shaders.append(Shader(path, entry["lang"], entry.get("entry", "main"), defines, folders, is_app))
    random.Random(1).shuffle(shaders)
    return sorted(shaders, key=lambda shader: not shader.is_app)


@dataclass(frozen=True)
class Workload:
    shaders: list[Shader]
    programs: Path  # The folder of our own programs.
    scratch: Path
    cores: int
    repeats: int
    scale: float  # Below 1, fewer and smaller shaders are measured.

    def count(self, full: int) -> int:
        return max(1, round(full * self.scale))

    def of_language(self, language: str) -> list[Shader]:
        return [shader for shader in self.shaders if shader.language == language]

    def shadeport(self, shader: Shader, targets: str, output: Path) -> Command:
        flags = ["-x", shader.language, "-S", "comp", "-e", shader.entry, *shader.preprocessor_flags()]
        return [self.programs / "shadeport", shader.path, *flags, "-t", targets, "-o", output]

    def manifest(self, name: str, shaders: list[Shader], targets: list[str]) -> Path:
        """A manifest in a new folder of its own, where its outputs and its state go too."""
        lines = ["version = 1", "[defaults]", f"targets = {json.dumps(targets)}", 'stage = "comp"']
        for number, shader in enumerate(shaders):
            keys = {
                "files": str(shader.path),
                "language": shader.language,
                "entries": shader.entry,
                "defines": shader.defines,
                "include-dirs": [str(folder) for folder in shader.include_dirs],
                "output": f"{number}.{{ext}}",
            }
            lines += [
                "[[shader]]",
                *(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items()),
            ]
        folder = self.scratch / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        (folder / "shaders.toml").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return folder / "shaders.toml"


def find_peer(name: str) -> Path:
    found = shutil.which(name)
    if found is None:
        raise MissingPeerError(name)
    return Path(found)
