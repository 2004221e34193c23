"""Complex numbers with rational parts. One with no imaginary part is a plain rational."""

from dataclasses import dataclass
from fractions import Fraction

from formalist.reasoning.evaluation.values import Value, is_rational, unknown


@dataclass(frozen=True, eq=False)
class Gaussian:
    real: int | Fraction
    imag: int | Fraction

    def __add__(self, other: Value) -> Value:
        real, imag = parts(other)
        return gaussian(self.real + real, self.imag + imag)

    def __mul__(self, other: Value) -> Value:
        real, imag = parts(other)
        return gaussian(self.real * real - self.imag * imag, self.real * imag + self.imag * real)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Value:
        return self * -1

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def __eq__(self, other: object) -> bool:
        return (self.real, self.imag) == parts(other)

    def __hash__(self) -> int:
        return hash((self.real, self.imag))

    def __str__(self) -> str:
        imaginary = "i" if abs(self.imag) == 1 else f"{abs(self.imag)}·i"
        if self.real:
            return f"{self.real} {'+' if self.imag > 0 else '-'} {imaginary}"
        return imaginary if self.imag > 0 else f"-{imaginary}"

    def inverse(self) -> Value:
        return conjugate(self) * Fraction(1, norm_squared(self))


def gaussian(real: int | Fraction, imag: int | Fraction) -> Value:
    return Gaussian(real, imag) if imag else real


def parts(z: Value) -> tuple[Value, Value]:
    return (z.real, z.imag) if is_rational(z) or isinstance(z, Gaussian) else unknown()


def conjugate(z: Value) -> Value:
    real, imag = parts(z)
    return gaussian(real, -imag)


def norm_squared(z: Value) -> Value:
    return sum(part * part for part in parts(z))
