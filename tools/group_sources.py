"""Usage: group_sources.py SIZE FILE...

Prints groups of at most SIZE C++ files, one group a line, that can be read as one translation unit. Most of a
compiler's time, and of clang-tidy's, goes into what every file repeats: the system's headers and their templates.

Files are kept apart if a name that one keeps to itself means something to the other. The project's format puts each
declaration of a namespace at the start of a line, which is all that this reads.
"""

import re
import sys
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INCLUDE_FOLDERS = [ROOT / name for name in ("include", "src", "tools", "tests")]

NO_DECLARATIONS = ("namespace", "template", "using", "static_assert", "TEST", "INSTANTIATE")
RAW_STRING = re.compile(r'R"(\w*)\(.*?\)\1"', re.DOTALL)
TYPE = re.compile(r"(?:class|struct|union|enum(?: class)?|concept|#define) (\w+)|using (\w+) =")
FUNCTION_OR_VALUE = re.compile(r"(?<![:\w~])(\w+)(?:\(| =|\[|\{|;)")
TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>")


def declared_name(line: str) -> str | None:
    if found := TYPE.match(line):
        return found[1] or found[2]
    if not re.match(r"[\w\[]", line) or line.startswith(NO_DECLARATIONS):
        return None
    while TEMPLATE_ARGUMENTS.search(line):
        line = TEMPLATE_ARGUMENTS.sub("", line)
    head = re.match(r"[^(=;{]*(?:[(;{]|=)", line)
    found = FUNCTION_OR_VALUE.search(head[0]) if head else None
    return found[1] if found else None


@dataclass
class Unit:
    """A file, or several together."""

    files: list[str] = field(default_factory=list)
    private: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    headers: set[Path] = field(default_factory=set)
    namespaces: set[str] = field(default_factory=set)
    opened: set[tuple[str, str]] = field(default_factory=set)  # By `using`: where, and what.

    def fits(self, other: "Unit") -> bool:
        return self.accepts(other) and other.accepts(self)

    def accepts(self, other: "Unit") -> bool:
        # A header that this has already does no more harm when the other includes it too.
        arriving = other.names.union(*(read(header).names for header in other.headers - self.headers))
        widened = any(own.startswith(where) for where, _ in other.opened - self.opened for own in self.namespaces)
        return not self.private & arriving and not widened

    def add(self, other: "Unit") -> None:
        self.files += other.files
        self.private |= other.private
        self.names |= other.names
        self.headers |= other.headers
        self.namespaces |= other.namespaces
        self.opened |= other.opened


@cache
def read(path: Path) -> Unit:
    unit = Unit(files=[str(path)])
    namespace, is_private = "", False
    for line in RAW_STRING.sub('""', path.read_text(encoding="utf-8", errors="replace")).splitlines():
        if included := re.match(r'#include "(.*\.h)"', line):
            header = next((folder / included[1] for folder in INCLUDE_FOLDERS if (folder / included[1]).exists()), None)
            unit.headers |= {header} | read(header).headers if header else set()
        elif opening := re.match(r"namespace ([\w:]*) ?\{", line):
            namespace, is_private = opening[1] or namespace, not opening[1]
            unit.namespaces.add(namespace)
        elif line == "}  // namespace":
            is_private = False
        elif line.startswith("}  // namespace "):
            namespace = ""
        elif using := re.match(r"using (namespace [\w:]+);", line):
            unit.opened.add((namespace, using[1]))
        elif name := declared_name(line):
            unit.names.add(name)
            if is_private or not namespace or line.startswith(("static ", "#define ")):
                unit.private.add(name)
    return unit


def main(size: str, *files: str) -> None:
    groups: list[Unit] = []
    for file in sorted(files):
        unit = read(Path(file))
        group = next((each for each in reversed(groups) if len(each.files) < int(size) and each.fits(unit)), None)
        if group is None:
            groups.append(group := Unit())
        group.add(unit)
    for group in groups:
        print(*group.files, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
