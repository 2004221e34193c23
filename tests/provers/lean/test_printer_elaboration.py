"""The law of the printer: a term printed idiomatically elaborates as it does with every type spelled out."""

import json
import os
import random
import re
import subprocess
from contextlib import suppress
from itertools import product

import pytest

from formalist.lexicon.concepts import OF_DEFINITIONS
from formalist.lexicon.files import builtin
from formalist.provers.lean import printer
from formalist.provers.lean.toolchain import search_path
from formalist.provers.protocols import Inexpressible
from formalist.provers.spelling import Printed, fill
from formalist.statement.terms import App, Bind, Call, Cast, Const, Num, Var, app, subterms
from formalist.statement.tree import Conclusion, Statement, Variable
from formalist.statement.types import COMPLEX, INT, NAT, NUMBERS, PROP, RAT, REAL, function, list_of, set_of

CASES = int(os.environ.get("PRINTER_CASES", "250"))
SEED = int(os.environ.get("PRINTER_SEED", "1"))
LEXICON = builtin()
OWN = Const("Own")

PRELUDE = """
set_option autoImplicit false
structure Own where value : Nat
instance (n : Nat) : OfNat Own n := ⟨⟨n⟩⟩
instance : Add Own := ⟨fun a _ => a⟩
instance : Mul Own := ⟨fun a _ => a⟩
instance : LT Own := ⟨fun _ _ => True⟩
instance : LE Own := ⟨fun _ _ => True⟩
instance : HomogeneousPow Own := ⟨fun a _ => a⟩
open Lean Elab in
elab "#same " a:term:max b:term:max : command => Command.runTermElabM fun _ => do
  let read (text : Syntax) : TermElabM Expr := do
    let e ← instantiateMVars (← Term.withSynthesize (Term.elabType text))
    Meta.transform e (post := fun e => return .done e.consumeMData.headBeta)
  let (a, b) := (← read a, ← read b)
  if a != b || a.hasMVar || a.hasSorry then throwError "differs"
"""
SURVEY = """
open Lean in
run_meta
  let env ← getEnv
  let constants := CONSTANTS.filter fun (name : String) => env.contains name.toName
  let tokens := TOKENS.filter fun (token : String) => ((Parser.getTokenTable env).find? token).isSome
  IO.println (toJson [constants, tokens]).compress
"""
OPERATORS = {
    "add": "HAdd.hAdd",
    "sub": "HSub.hSub",
    "mul": "HMul.hMul",
    "div": "HDiv.hDiv",
    "mod": "HMod.hMod",
}


def run_lean(root, text):
    done = subprocess.run(
        ["lake", "env", "lean", "--stdin", "--json", "-DmaxErrors=0"],
        input=text,
        cwd=root,
        env=os.environ | {"PATH": search_path()},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0 or done.stdout, done.stderr
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def environment_of(root, header):
    lists = {"CONSTANTS": printer.wanted(LEXICON), "TOKENS": printer.TOKENS}
    survey = re.sub("|".join(lists), lambda name: json.dumps(lists[name[0]], ensure_ascii=False), SURVEY)
    (message,) = run_lean(root, header + survey)
    constants, tokens = json.loads(message["data"])
    return printer.Environment(frozenset(constants), frozenset(), frozenset(tokens))


def spelled_out(term, environment):
    """Every part ascribed, and every operator a plain function, so that nothing is left to infer."""

    def out(part):
        return spelled_out(part, environment)

    match term:
        case Var(name) | Num(name) | Const(name):
            text = name
        case Cast(value):
            text = out(value)
        case Call(head, args):
            text = " ".join(map(out, (head, *args)))
        case Bind("set", name, domain, body):
            text = f"setOf fun {name} : {out(domain)} => {out(body)}"
        case Bind(binder, name, domain, body):
            opening, closing = {"forall": ("∀", ","), "exists": ("∃", ","), "lambda": ("fun", " =>")}[binder]
            text = f"{opening} {name} : {out(domain)}{closing} {out(body)}"
        case App(concept, args) if concept in OPERATORS or concept == "pow":
            text = " ".join([OPERATORS.get(concept, "HPow.hPow"), *map(out, args)])
        case App("insert", (element, App("empty_set"))):
            text = f"Singleton.singleton {out(element)}"
        case App(concept, args):
            on = getattr(args[0].type, "concept", "") if args else ""
            spelling = next(environment.allowed(LEXICON, concept, on))
            slots = {slot: Printed(f"fresh_{slot}") for slot in "abdkmrM"}
            slots |= {"nat": Printed("Nat"), "int": Printed("Int")}
            if "{body" in spelling.text:
                slots |= {"x": Printed(args[-1].name), "body": Printed(out(args[-1].body))}
            if "{type}" in spelling.text:
                slots["type"] = Printed(out(args[0].type))
            if "{inner}" in spelling.text:
                slots["inner"] = Printed(out(args[0].type.args[0]))
            text = fill(spelling, [Printed(out(arg)) for arg in args], slots).text
    nameable = term.type and (term.type != app("finset", NAT) or "Finset" in environment.constants)
    return f"({text} : {out(term.type)})" if nameable else f"({text})"


class Trees:
    """Random well-typed terms, rich in numerals and casts since those are what goes wrong."""

    def __init__(self, seed, numbers):
        self.random = random.Random(seed)
        self.numbers = numbers
        self.ordered = [number for number in numbers if number != COMPLEX]
        self.scope = [Var("o", type=OWN)]
        for number in numbers:
            shapes = {"v": number, "f": function(number, number), "l": list_of(number)}
            shapes |= {"s": set_of(number)} if REAL in numbers else {}
            self.scope += [Var(f"{letter}_{number.concept}", type=shape) for letter, shape in shapes.items()]

    def variable(self, type_):
        return self.random.choice([each for each in self.scope if each.type == type_])

    def under(self, binder, domain, body, type_=None):
        self.scope.append(Var(f"b{len(self.scope)}", type=domain))
        inside = body()
        return Bind(binder, self.scope.pop().name, domain, inside, type=type_)

    def value(self, type_, depth):
        if type_ == OWN:
            concept = self.random.choice(["add", "mul", "pow"])
            if depth > 0:
                return App(concept, (self.value(OWN, depth - 1), self.value(OWN, depth - 2)), type=OWN)
            return self.random.choice([Num("2", type=OWN), self.variable(OWN)])
        if type_ in NUMBERS:
            return self.number(type_, depth)
        if self.random.random() < 0.3 and any(each.type == type_ for each in self.scope):
            return self.variable(type_)
        element = type_.args[0]
        match type_.concept:
            case "function":
                return self.under("lambda", element, lambda: self.value(type_.args[1], depth - 1), type_)
            case "finset":
                choices = [("below", NAT), ("from_to", NAT, NAT), ("divisors", NAT)]
            case "list":
                choices = [("cons", element, type_)] * 3 + [("append", type_, type_), ("reverse", type_)]
                choices = (
                    [*choices, ("map", function(NAT, element), list_of(NAT))] if depth > 0 else [("nil",)]
                )
            case _ if self.random.random() < 0.2:
                return self.under("set", element, lambda: self.proposition(depth - 1), type_)
            case _:
                choices = [("insert", element, type_)] * 3 + [("closed_interval", element, element)]
                choices += [(each, type_, type_) for each in ("union", "intersection", "set_difference")]
                choices = choices if depth > 0 else [("empty_set",), ("empty_set",), ("universe",)]
        return self.applied(choices, depth, type_)

    def applied(self, choices, depth, type_=None):
        concept, *takes = self.random.choice(choices)
        return App(concept, tuple(self.value(taken, depth - 1) for taken in takes), type=type_)

    def number(self, t, depth):
        roll, narrower = self.random.random(), self.numbers[: self.numbers.index(t)]
        if roll < 0.25 and narrower:
            return Cast(
                self.number(self.random.choice(narrower), self.random.choice([0, 0, depth - 1])), type=t
            )
        if depth <= 0 or roll < 0.35:
            digits = self.random.choice(["1", "2", "3", "0.5" if t in (RAT, REAL) else "7"])
            return self.random.choice([Num(digits, type=t), self.variable(t)])
        if roll < 0.4:
            return Call(self.variable(function(t, t)), (self.number(t, depth - 1),), type=t)
        if roll < 0.47:
            over = self.value(app("finset", NAT), depth - 1)
            summand = self.under("lambda", NAT, lambda: self.number(t, depth - 1), function(NAT, t))
            return App(self.random.choice(["sum", "product"]), (over, summand), type=t)
        choices = [(each, t, t) for each in ("add", "sub", "mul", "div")] * 2 + [("pow", t, NAT)] * 3
        choices += [("list_sum", list_of(t))] + [("neg", t)] * (t != NAT)
        choices += [("min", t, t), ("max", t, t), ("abs", t), ("abs", t)] * (t != COMPLEX)
        choices += {
            NAT: [
                ("mod", t, t),
                ("gcd", INT, INT),
                ("lcm", t, t),
                ("factorial", t),
                ("length", list_of(INT)),
            ],
            INT: [("mod", t, t), ("floor", self.ordered[-1]), ("ceil", RAT), ("floor", NAT)],
            RAT: [("pow", t, INT)],
            REAL: [("pow", t, INT), ("pow", t, t), ("sqrt", t), ("log", t), ("pi",), ("modulus", COMPLEX)],
            COMPLEX: [("imaginary_unit",)],
        }[t]
        return self.applied(choices, depth, t)

    def guarded(self, bound, depth):
        relation, other = self.random.choice([("ge", bound.type), ("list_member", list_of(bound.type))])
        return app("implies", app(relation, bound, self.variable(other)), self.proposition(depth - 1))

    def proposition(self, depth):
        roll, t, z = self.random.random(), self.random.choice(self.ordered), self.random.choice([NAT, INT])
        if depth > 1 and roll < 0.15:
            concept = self.random.choice(["and", "or", "implies", "iff"])
            return app(concept, self.proposition(depth - 1), self.proposition(depth - 1))
        if depth > 1 and roll < 0.2:
            return app("not", self.proposition(depth))
        if depth > 1 and roll < 0.23:
            return self.under("forall", t, lambda: self.guarded(self.scope[-1], depth))
        if depth > 1 and roll < 0.33:
            return self.under(self.random.choice(["forall", "exists"]), t, lambda: self.proposition(depth))
        choices = [(each, t, t) for each in ("eq", "ne", "lt", "le", "gt", "ge")] * 2
        choices += [("eq", self.numbers[-1], self.numbers[-1]), ("eq", OWN, OWN), ("lt", OWN, OWN)]
        choices += [("divides", z, z), ("congruent", z, z, z), ("coprime", z, z), ("even", OWN)]
        choices += [(each, z) for each in ("even", "odd", "prime", "is_square")]
        choices += [("eq", list_of(t), list_of(t)), ("list_member", t, list_of(t)), ("sorted", list_of(t))]
        choices += [(each, function(z, t)) for each in ("bijective", "monotone", "antitone")]
        if REAL in self.numbers:
            choices += [("member", t, set_of(t)), ("least", t, set_of(t)), ("irrational", REAL)]
            choices += [(each, set_of(t), set_of(t)) for each in ("eq", "subset", "disjoint")]
            choices += [("finite", set_of(t)), ("bounded_above", set_of(t))]
        return self.applied(choices, depth)


@pytest.mark.parametrize(
    ("header", "numbers"),
    [("import Lean\n", NUMBERS[:3]), ("import Mathlib\n", NUMBERS)],
    ids=["core", "stand-in"],
)
def test_idiomatic_text_elaborates_to_the_typed_term(standin, header, numbers):
    environment = environment_of(standin, header)
    trees = Trees(SEED, list(numbers))
    text, cases = header + PRELUDE, {}
    for index in range(CASES):
        claim = trees.proposition(2 + index % 3)
        used = [variable for variable in trees.scope if variable in subterms(claim)]
        statement = Statement(tuple(Variable(each.name, each.type) for each in used), (Conclusion(claim),))
        idiomatic = printer.signature(statement, LEXICON, environment)
        binders, conclusion = re.fullmatch(r"(?s)((?:\(\w+ : [^)]*\)\s+)*):(.*)", idiomatic).groups()
        quantifier = f"∀ {binders}," if binders else ""
        first = text.count("\n") + 1
        text += (
            f"#same ({quantifier}{conclusion}) ({quantifier} {spelled_out(statement.claim, environment)})\n"
        )
        cases |= dict.fromkeys(range(first, text.count("\n") + 1), conclusion)
    text += "#same ((1 : Int) - 2 = 0) (1 - 2 = 0)"
    *failures, control = [each for each in run_lean(standin, text) if each["severity"] == "error"]
    assert (control["pos"]["line"], control["data"]) == (text.count("\n") + 1, "differs")
    assert not failures, "\n".join(f"{cases.get(e['pos']['line'])}\n  -- {e['data'][:200]}" for e in failures)


def type_from(words, number):
    """A type of the lexicon, such as `function A (set B)`, with its variables made concrete."""
    word = next(words)
    if word.isupper():
        return number if word != "Z" or number == NAT else INT
    return App(word, tuple(type_from(words, number) for _ in LEXICON.concepts[word].takes))


@pytest.mark.parametrize("header", ["import Lean\n", "import Mathlib\n"], ids=["core", "stand-in"])
def test_every_spelling_that_the_place_allows_elaborates(standin, header):
    environment, lines = environment_of(standin, header), {}
    for (name, concept), number in product(LEXICON.concepts.items(), NUMBERS[:4]):
        if concept.means or concept.gives == "type" or (name, number) == ("neg", NAT):
            continue
        gives, *takes = (
            type_from(iter(re.findall(r"\w+", t)), number) for t in (concept.gives, *concept.takes)
        )
        if name == "pow":
            takes[1] = NAT
        args = tuple(Var(f"x{index}", type=taken) for index, taken in enumerate(takes))
        value = App(name, args, type=None if gives == PROP else gives)
        claim = Conclusion(value if gives == PROP else app("eq", value, value))
        statement = Statement(tuple(Variable(arg.name, arg.type) for arg in args), (claim,))
        with suppress(Inexpressible):
            signature = " ".join(printer.signature(statement, LEXICON, environment).split())
            # These test a condition, and a variable for one is not decidable.
            opening = "open Classical in " * (name in OF_DEFINITIONS)
            lines[f"{opening}example {signature} := sorry"] = None
    text = "\n".join([f"{header}set_option autoImplicit false", *lines])
    errors = [each for each in run_lean(standin, text) if each["severity"] == "error"]
    assert len(lines) > 100
    assert not errors, "\n".join(
        f"{list(lines)[e['pos']['line'] - 3]}\n  -- {e['data'][:200]}" for e in errors
    )
