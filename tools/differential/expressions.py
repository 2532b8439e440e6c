"""Random expressions. Most are defined by construction; the model replaces the few that turn out not to be."""

from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple

from . import operations as ops
from .operations import Operation, operand_type
from .palette import Palette
from .program import (
    GLSL,
    HLSL,
    THREADS,
    Expr,
    Form,
    Function,
    Storage,
    Variable,
    literal,
    name,
    order_matters,
    written_by,
)
from .shader_types import (
    BOOL,
    F32,
    FLOATS,
    I32,
    U32,
    Kind,
    Matrix,
    Struct,
    Type,
    Value,
    Vector,
    build_value,
    count_numbers,
    is_scalar,
    kind_of,
    parts_of,
)

COMPOUND_OPERATORS = ("+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>")


class Root(NamedTuple):
    """What an access starts from: a variable, or a member of a buffer."""

    variable: Variable
    type: Type
    member: int | None = None


@lru_cache(maxsize=4096)
def holds(whole: Type, part: Type, to_write: bool) -> bool:
    if isinstance(whole, Vector):
        if not isinstance(part, Vector) or part.kind is not whole.kind:
            return False
        return part.size <= whole.size or (whole.size > 1 and not to_write)
    return whole == part or any(holds(each, part, to_write) for each in parts_of(whole))


@lru_cache(maxsize=1024)
def operations_for(type_: Vector | Matrix, languages: tuple[str, ...]) -> list[Operation]:
    shape = str(type_.size) if isinstance(type_, Vector) else "m"
    return [
        operation
        for operation in ops.OPERATIONS
        if type_.kind in operation.kinds and shape in operation.shapes and all(map(operation.spelling, languages))
    ]


def filled(type_: Type, number: Value) -> Expr:
    return literal(type_, build_value(type_, lambda kind: float(number) if kind.is_float else kind.wrap(number)))


def apply(operation: Operation, first: Expr, *others: Expr | int) -> Expr:
    """For an operation whose operands all have one type."""
    args = [first, *(filled(first.type, each) if isinstance(each, int) else each for each in others)]
    return Expr(Form.OPERATION, Vector(BOOL) if operation in ops.COMPARISONS else first.type, args, operation)


def member(whole: Expr, index: int) -> Expr:
    return Expr(Form.MEMBER, parts_of(whole.type)[index], [whole], index)


class Expressions:
    def __init__(self, palette: Palette, languages: tuple[str, ...], thread: Variable) -> None:
        self.palette = palette
        self.random, self.pick, self.chance = palette.random, palette.pick, palette.chance
        self.languages = languages
        self.thread = thread
        self.roots: list[Root] = []
        self.functions: list[Function] = []
        self.fuel = 0  # Roughly the numbers that the program may still compute.

    def any(self, type_: Type, depth: int) -> Expr:
        self.fuel -= 1 + count_numbers(type_) // 4
        depth = min(depth, self.palette.style.deepest_expression)
        if depth <= 0 or self.fuel < 0:
            return self._leaf(type_, 0)
        computes = isinstance(type_, Vector | Matrix)
        is_glsl = self.languages == (GLSL,)
        makers: list[tuple[float, Callable[[Type, int], Expr | None]]] = [
            (2, self._leaf),
            (9 * computes, self._operation),
            (1.5 * computes, self._conversion),
            (1.2 * (not is_scalar(type_)), self._construction),
            (1 * (computes or is_glsl), self._choice),
            (1, self._part_of_value),
            (2.5 * self.palette.style.effects, self._call_for),
            (0.9 * self.palette.style.effects, self.change),
            (0.15 * (computes or is_glsl), self._sequence),
            (5 * (type_ == Vector(BOOL)), self._short_circuit),
            (1 * (type_ == Vector(BOOL) and is_glsl), self._aggregate_comparison),
        ]
        return self.palette.weighted(makers)(type_, depth - 1) or self._leaf(type_, depth - 1)

    def unordered(self, makers: Iterable[Callable[[], Expr]], *earlier: Expr) -> list[Expr]:
        """Operands that may be evaluated in any order."""
        found = list(earlier)
        for make in makers:
            expr = make()
            while any(order_matters(expr, other) for other in found):
                expr = make()
            found.append(expr)
        return found

    def _several(self, types: Iterable[Type], depth: int) -> list[Expr]:
        return self.unordered(partial(self.any, type_, depth) for type_ in types)

    def _literal(self, type_: Type) -> Expr:
        return literal(type_, self.palette.value(type_))

    def _leaf(self, type_: Type, depth: int) -> Expr:
        if type_ == Vector(BOOL) and self.chance(0.6):
            number = Vector(self.pick(self.palette.kinds))
            return apply(self.pick(ops.COMPARISONS[:8:2]), self._leaf(number, 0), self._leaf(number, 0))
        if self.chance(0.13):
            return self._literal(type_)
        if found := self.access(type_, depth, to_write=False):
            return found
        return (self._construction(type_, 0) if not is_scalar(type_) else None) or self._conversion(type_, 0)

    def access(self, type_: Type, depth: int, to_write: bool, roots: list[Root] | None = None) -> Expr | None:
        fitting = [
            root
            for root in (self.roots if roots is None else roots)
            if (root.variable.is_writable or not to_write) and holds(root.type, type_, to_write)
        ]
        if not fitting:
            return None
        # The latest variables come up most, so that values flow on.
        root = fitting[max(self.random.randrange(len(fitting)) for _ in range(2))]
        expr = name(root.variable)
        if root.variable.storage is Storage.SOURCE:
            index = name(self.thread) if self.chance(0.8) else self.index(THREADS, 0)
            expr = Expr(Form.INDEX, parts_of(expr.type)[0], [expr, index])
        return self._descend(expr if root.member is None else member(expr, root.member), type_, depth, to_write)

    def _descend(self, expr: Expr, type_: Type, depth: int, to_write: bool) -> Expr:
        whole, parts = expr.type, parts_of(expr.type)
        if whole == type_ and (not isinstance(whole, Vector) or whole.size == 1 or self.chance(0.65)):
            return expr
        if isinstance(whole, Struct):
            index = self.pick([index for index, part in enumerate(parts) if holds(part, type_, to_write)])
            return self._descend(member(expr, index), type_, depth, to_write)
        if isinstance(whole, Vector) and isinstance(type_, Vector) and (type_.size > 1 or self.chance(0.7)):
            draw = self.random.sample if to_write else self.random.choices
            swizzle = Expr(Form.SWIZZLE, type_, [expr], tuple(draw(range(whole.size), k=type_.size)))
            return self._descend(swizzle, type_, depth, to_write) if self.chance(0.15) else swizzle
        args = self.unordered([partial(self.index, len(parts), depth)], expr)
        return self._descend(Expr(Form.INDEX, parts[0], args), type_, depth, to_write)

    def index(self, size: int, depth: int) -> Expr:
        if self.chance(0.55) or self.fuel < -20:
            return filled(Vector(self.pick((I32, I32, U32))), self.random.randrange(size))
        self.fuel -= 3
        kind = self.pick([kind for kind in self.palette.integers if kind.bits <= 32] + [I32, U32])
        number = self.any(Vector(kind), min(depth, 1))
        if kind.is_signed:
            return apply(ops.AND, number, size - 1)
        return apply(ops.MODULO, number, size) if self.chance(0.8) else apply(ops.MINIMUM, number, size - 1)

    def _part_of_value(self, type_: Type, depth: int) -> Expr | None:
        wholes = [whole for whole in self.palette.aggregates if whole != type_ and holds(whole, type_, False)]
        if isinstance(type_, Vector):
            wholes.append(Vector(type_.kind, self.random.randint(2, 4)))
        return self._descend(self.any(self.pick(wholes), depth), type_, depth, False) if wholes else None

    def _operation(self, type_: Type, depth: int) -> Expr | None:
        assert isinstance(type_, Vector | Matrix)
        operation = self.palette.weighted([(each.weight, each) for each in operations_for(type_, self.languages)])
        sources = [kind for kind in operation.sources or (type_.kind,) if kind in self.palette.kinds or kind is BOOL]
        if not sources:
            return None
        source, free_size = self.pick(sources), self.random.randint(2, 4)
        args = self.unordered(
            partial(self._operand, letter, operand_type(letter, type_, source, free_size), depth)
            for letter in operation.operands
        )
        return Expr(Form.OPERATION, type_, args, operation)

    def _operand(self, letter: str, type_: Type, depth: int) -> Expr:
        kind = kind_of(type_)

        def drawn(number: Callable[[], Value]) -> Expr:
            return literal(type_, build_value(type_, lambda _: float(number()) if kind.is_float else number()))

        def masked(mask: int) -> Expr:
            if self.chance(0.4):
                return drawn(lambda: self.random.randint(0, mask))
            return apply(ops.AND, self.any(type_, depth), mask)

        match letter:
            case "d" if kind.is_float:
                return drawn(lambda: self.pick((0.5, 2, 4, -2, -1)))
            case "d" | "p" if self.chance(0.4):
                signs = (1, 1, -1) if letter == "d" and kind.is_signed else (1,)
                return drawn(lambda: self.random.randint(2, 17) * self.pick(signs))
            case "d":
                return apply(ops.OR, self.any(type_, depth), 1)
            case "p":
                return apply(ops.ADD, masked(63), 1)
            case "n" if kind.is_signed:
                return apply(ops.AND, self.any(type_, depth), kind.highest)
            case "s":
                return masked(kind.bits - 1)
            case "e":
                return masked(3)
            case "o":
                return masked(self.pick((15, 16)))
            case "l":
                return drawn(lambda: self.random.randint(-3 if kind.is_signed or kind.is_float else 0, 1))
            case "h":
                return drawn(lambda: self.random.randint(2, 20))
        return self.any(type_, depth)

    def _conversion(self, type_: Type, depth: int) -> Expr:
        if isinstance(type_, Matrix):
            kind = self.pick([kind for kind in self.palette.kinds if kind in FLOATS])
            larger = Matrix(kind, self.random.randint(type_.columns, 4), type_.rows + (type_.rows < 4))
            return Expr(Form.CONVERT, type_, [self.any(larger, depth)], False)
        assert isinstance(type_, Vector)
        source: Kind = self.pick([kind for kind in (BOOL, *self.palette.kinds) if kind is not type_.kind])
        value = self.any(Vector(source, type_.size), depth)
        if type_.kind.is_float and source in self.palette.integers:
            value = apply(ops.SHIFT_RIGHT, value, source.bits - 4) if self.chance(0.5) else apply(ops.AND, value, 15)
        elif source.is_float and type_.kind in self.palette.integers and not type_.kind.is_signed:
            value = apply(ops.ABSOLUTE, value)
        return Expr(Form.CONVERT, type_, [value], self.chance(0.5))

    def _construction(self, type_: Type, depth: int) -> Expr:
        parts = parts_of(type_)
        if isinstance(type_, Vector):
            cuts = sorted(self.random.sample(range(1, type_.size), self.random.randrange(type_.size)))
            sizes = [end - start for start, end in zip([0, *cuts], [*cuts, type_.size])] if cuts else [1]
            parts = [Vector(type_.kind, size) for size in sizes]
        return Expr(Form.CONSTRUCT, type_, self._several(parts, min(depth, 1)))

    def _choice(self, type_: Type, depth: int) -> Expr:
        return Expr(Form.CHOICE, type_, [self.any(each, depth) for each in (Vector(BOOL), type_, type_)])

    def _short_circuit(self, type_: Type, depth: int) -> Expr:
        args = [self.any(type_, depth + self.chance(0.5)) for _ in range(2)]
        return Expr(Form.SHORT_CIRCUIT, type_, args, self.pick(("&&", "||")))

    def _sequence(self, type_: Type, depth: int) -> Expr | None:
        effect = self.change(self.palette.vector(), depth)
        return effect and Expr(Form.COMMA, type_, [effect, self.any(type_, depth)])

    def _aggregate_comparison(self, type_: Type, depth: int) -> Expr:
        operands = self._several([self.pick(self.palette.aggregates)] * 2, depth)
        return Expr(Form.OPERATION, type_, operands, self.pick(ops.AGGREGATE_COMPARISONS))

    def change(self, type_: Type, depth: int) -> Expr | None:
        """An assignment, a compound one, an increment or a decrement."""
        place = self.access(type_, depth, to_write=True)
        if not place:
            return None
        if isinstance(type_, Vector | Matrix) and type_.kind is not BOOL and self.chance(0.55):
            if self.chance(0.25):
                return Expr(Form.STEP, type_, [place], self.pick(("{}++", "++{}", "{}--", "--{}")))
            operation = self.pick([each for each in operations_for(type_, self.languages) if self._compounds(each)])
            letter = operation.operands[1]
            operand = partial(self._operand, letter, operand_type(letter, type_, type_.kind, 0), depth)
            return Expr(Form.ASSIGN, type_, self.unordered([operand], place), operation)
        indices = [expr.args[1] for expr in place.walk() if expr.form is Form.INDEX]
        return Expr(Form.ASSIGN, type_, [place, self.unordered([partial(self.any, type_, depth)], *indices)[-1]])

    def _compounds(self, operation: Operation) -> bool:
        is_binary = len(operation.operands) == 2 and operation.operands[0] == "T"
        return is_binary and all(operation.spelling(language) in COMPOUND_OPERATORS for language in self.languages)

    def _call_for(self, type_: Type, depth: int) -> Expr | None:
        functions = [each for each in self.functions if each.result and holds(each.result, type_, False)]
        call = self.call(self.pick(functions), depth) if functions else None
        return call and self._descend(call, type_, depth, False)

    def call(self, function: Function, depth: int, first_roots: list[Root] | None = None) -> Expr | None:
        """Both languages evaluate arguments from left to right, but fix no order for copying them back."""
        if function.cost > self.fuel + 30:
            return None
        args: list[Expr] = []
        places: list[Expr] = []
        for parameter in function.parameters:
            if parameter.mode == "in":
                args.append(self.any(parameter.type, depth))
                continue
            taken = [place.root() for place in places]
            roots = [root for root in (not args and first_roots) or self.roots if root.variable not in taken]
            place = self.access(parameter.type, depth, True, roots)
            if not place:
                return None
            args.append(place)
            places.append(place)
        # When an inout argument is read is not fixed, and a built-in takes the place itself.
        unsettled = set().union(*map(written_by, args))
        if any(place.root() in unsettled for place in places):
            return None
        if unsettled and function.native:
            return None
        # DXC passes a part of shared memory or of a buffer itself, where GLSL would copy it.
        in_memory = {each for each in function.touched if each.storage in (Storage.SHARED, Storage.RESULT)}
        if HLSL in self.languages and any(place.root() in in_memory for place in places):
            return None
        self.fuel -= function.cost
        return Expr(Form.CALL, function.result or Vector(BOOL), args, function)

    def inexact(self) -> Expr:
        operation = self.pick(ops.INEXACT)
        args = [apply(ops.ABSOLUTE, each) for each in self._several([Vector(F32)] * len(operation.operands), 1)]
        return Expr(Form.OPERATION, Vector(F32), args, operation)
