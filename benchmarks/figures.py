"""A statement of UniGeo as facts about its points, so that two ways to describe one figure compare equal.

A line is known by its points, whatever it is called. Facts that only put points on lines, or keep them
apart, are absorbed. So this is coarser than equivalence: it overlooks degenerate figures.
"""

from dataclasses import dataclass
from itertools import combinations, permutations

from formalist.statement.terms import App, Bind, Const, Num, Term, Var, children, operands
from formalist.statement.tree import Statement

ORDER = ("between", "Point.sameSide", "Point.opposingSides")
"""What UniGeo's texts often leave to the diagram."""
_INCIDENCES = {
    "Point.onLine": "01",
    "distinctPointsOnLine": "02 12",
    "twoLinesIntersectAtPoint": "20 21",
    "formRectilinearAngle": "03 13 14 24",
    "formTriangle": "03 13 14 24 25 05",
    "formQuadrilateral": "04 14 25 35 06 26 17 37",
    "formParallelogram": "04 14 25 35 06 26 17 37",
}
"""The positions of each point and its line."""
_SHAPES = ("formTriangle", "formQuadrilateral", "formParallelogram")


@dataclass(frozen=True)
class Facts:
    premises: frozenset[str]
    conclusions: frozenset[str]


def facts_of(statement: Statement) -> Facts:
    premises = [part for premise in statement.premises for part in _parts(premise.term)]
    figure = _Figure(premises)
    said = {figure.fact(each) for each in premises if not figure.absorbs(each)}
    said |= {f"between({a},{b},{c})" for a, b, c in figure.between if a < c}
    said |= {f"collinear({''.join(sorted(line))})" for line in figure.lines.values() if len(line) > 2}
    return Facts(frozenset(said), frozenset(map(figure.fact, _parts(statement.claim))))


def _parts(term: Term) -> list[Term]:
    """A line that is only said to exist is as good as one that is named."""
    if isinstance(term, Bind) and term.binder == "exists" and term.domain == Const("Line"):
        return _parts(term.body)
    parts = operands("and", term)
    return parts if len(parts) == 1 else [piece for part in parts for piece in _parts(part)]


def _names(term: Term) -> list[str]:
    return [each.name if isinstance(each, Var) else "?" for each in children(term)]


class _Figure:
    def __init__(self, premises: list[Term]) -> None:
        self.lines: dict[str, set[str]] = {}
        self.between: set[tuple[str, ...]] = set()
        for each in (each for each in premises if isinstance(each, Const)):
            names = _names(each)
            for point, line in _INCIDENCES.get(each.name, "").split():
                self.lines.setdefault(names[int(line)], set()).add(names[int(point)])
            if each.name in ("between", "collinear"):
                self.lines[repr(each)] = set(names)
            if each.name == "between":
                self.between |= {tuple(names), tuple(names[::-1])}
        for _ in range(3):
            for one, other in combinations(self.lines.values(), 2):
                if len(one & other) > 1:
                    one |= other
                    other |= one
            for (a, b, c), (x, y, d) in permutations(list(self.between), 2):
                more = (
                    [(a, b, d), (a, c, d)]
                    if (x, y) == (b, c)
                    else [(a, b, d), (b, c, d)] * ((x, y) == (a, c))
                )
                self.between |= {*more, *(each[::-1] for each in more)}

    def absorbs(self, term: Term) -> bool:
        match term:
            case Const("Line.intersectsLine"):
                return bool(set.intersection(*(self.lines.get(name, set()) for name in _names(term))))
            case Const(name):
                return name in ("between", "collinear", *_INCIDENCES) and name not in _SHAPES
            case App("ne", (Var(), Var())) | App("not", (App("eq", (Var(), Var())),)):
                return True
        return False

    def fact(self, term: Term) -> str:
        parts, names = [self.fact(each) for each in children(term)], _names(term)
        match term:
            case Var(name):
                return "".join(sorted(self.lines[name])) if name in self.lines else name
            case Num(digits):
                return digits
            case Const("Angle.ofPoints"):
                first, last = sorted(self._on_ray(names[1], end) for end in names[::2])
                return f"{first}{names[1]}{last}"
            case Const("Segment.endpoints" | "formTriangle" as name):
                return f"{'triangle' * (len(names) > 2)}({''.join(sorted(names[:3]))})"
            case App("not", (Const("collinear") as points,)):
                return f"triangle({''.join(sorted(_names(points)))})"
            case Const("formQuadrilateral" | "formParallelogram" as name):
                diagonals = sorted("".join(sorted(names[i] + names[3 - i])) for i in (0, 1))
                return f"{name}({','.join(diagonals)})"
            case Const("Triangle.congruent" | "Triangle.similar" as name, (one, other)):
                sides = (
                    sorted(zip(_names(a), _names(b), strict=False)) for a, b in ((one, other), (other, one))
                )
                return f"{name}({' '.join(map(''.join, min(sides)))})"
            case Const("Point.sameSide" | "Point.opposingSides" | "Line.intersectsLine" as name):
                return f"{name}({','.join([*sorted(parts[:2]), *parts[2:]])})"
            case Const("between"):
                return f"between({','.join(min(parts, parts[::-1]))})"
            case App("eq" | "add" | "mul" as name):
                return f"{name}({','.join(sorted(parts))})"
            case App(name) | Const(name):
                return f"{name}({','.join(parts)})"
        return repr(term)

    def _on_ray(self, vertex: str, point: str) -> str:
        rays = ((b, c) for a, b, c in self.between if a == vertex and point in (b, c))
        return min([point, *(each for ray in rays for each in ray)])
