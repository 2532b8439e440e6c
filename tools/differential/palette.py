"""The types that one program uses, and random values of them."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, TypeVar

from .program import GLSL
from .shader_types import (
    BOOL,
    F16,
    F32,
    F64,
    FLOATS,
    I8,
    I16,
    I32,
    I64,
    INTEGERS,
    U8,
    U16,
    U32,
    U64,
    Array,
    Kind,
    Matrix,
    Member,
    Struct,
    Type,
    Value,
    Vector,
    build_value,
    count_numbers,
)

Item = TypeVar("Item")

MOST_NUMBERS_IN_A_TYPE = 12


class Style(NamedTuple):
    """What a program spends its size on."""

    deepest_expression: int
    scalar_odds: float
    aggregate_odds: float
    extra_kind_odds: float
    nesting: float  # A factor on the weight of statements with bodies.
    effects: float  # A factor on that of calls and assignments in expressions.


_FLOW = Style(1, 0.8, 0.1, 0.4, 2.5, 1.5)
_EFFECTS = Style(2, 0.6, 0.25, 0.4, 1, 3)
_NUMBERS = Style(3, 0.35, 0.15, 1.6, 0.4, 0.6)
_MEMORY = Style(1, 0.3, 0.65, 1.2, 0.7, 1)


class Palette:
    """A program keeps to a few types, so that its values meet."""

    def __init__(self, random: Random, languages: tuple[str, ...]) -> None:
        self.random = random
        self.pick = random.choice
        bytes_chance = 0.4 if languages == (GLSL,) else 0
        extras = (((I8, U8), bytes_chance), ((I16, U16), 0.35), ((I64, U64), 0.3), ((F16,), 0.25), ((F64,), 0.12))
        self.style = self.pick((_FLOW, _EFFECTS, _NUMBERS, _MEMORY))
        chosen = [kinds for kinds, odds in extras if self.chance(odds * self.style.extra_kind_odds)]
        self.kinds = [I32, U32, F32, *(kind for kinds in chosen for kind in kinds)]
        self.integers = [kind for kind in self.kinds if kind in INTEGERS]
        self.structs: list[Struct] = []
        self.aggregates: list[Type] = [self._matrix() for _ in range(random.randrange(3))]
        for _ in range(random.randint(1, 3)):
            self.aggregates.append(self._array() if self.chance(0.45) else self._struct())

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def weighted(self, choices: Sequence[tuple[float, Item]]) -> Item:
        return self.random.choices([item for _, item in choices], [weight for weight, _ in choices])[0]

    def vector(self) -> Vector:
        size = 1 if self.chance(self.style.scalar_odds) else self.pick((2, 2, 3, 3, 4))
        return Vector(BOOL if self.chance(0.1) else self.pick(self.kinds), size)

    def type(self, aggregate_odds: float = 0) -> Type:
        is_aggregate = self.aggregates and self.chance(aggregate_odds or self.style.aggregate_odds)
        return self.pick(self.aggregates) if is_aggregate else self.vector()

    def members(self, types: Sequence[Type], prefix: str) -> tuple[Member, ...]:
        return tuple(Member(f"{prefix}{index}", type_, self.chance(0.5)) for index, type_ in enumerate(types))

    def _matrix(self) -> Matrix:
        kind = self.pick([kind for kind in self.kinds if kind in FLOATS])
        return Matrix(kind, self.pick((2, 2, 2, 3, 3, 4)), self.pick((2, 2, 2, 3, 3, 4)))

    def _array(self) -> Type:
        element = self.type(0.5)
        # A constant array of one array of matrices is refused in GLSL.
        array = Array(element, self.pick((2, 3) if isinstance(element, Array) else (1, 2, 2, 3, 3, 4)))
        return array if count_numbers(array) <= MOST_NUMBERS_IN_A_TYPE else self._array()

    def _struct(self) -> Type:
        types = [self.type(0.4) for _ in range(self.random.randint(1, 4))]
        if sum(map(count_numbers, types)) > MOST_NUMBERS_IN_A_TYPE:
            return self._struct()
        self.structs.append(Struct(f"S{len(self.structs)}", self.members(types, "m")))
        return self.structs[-1]

    def number(self, kind: Kind) -> Value:
        roll = self.random.random()
        if kind is BOOL:
            return roll < 0.5
        if kind.is_float:
            if kind is F64 and roll < 0.2:
                return self.random.randrange(-1 << 28, 1 << 28) / 256  # Too many digits for a float.
            if kind is not F16 and roll < 0.3:
                return self.random.randrange(-4096, 4096) / 16  # Too many for a half.
            return self.random.randint(-10, 10) / 2
        if roll < 0.2:
            return kind.wrap(self.pick((kind.lowest, kind.highest, 1 << self.random.randrange(kind.bits), -1, 0)))
        return kind.wrap(self.random.randint(-4, 12) if roll < 0.55 else self.random.getrandbits(kind.bits))

    def value(self, type_: Type) -> Value:
        return build_value(type_, self.number)
