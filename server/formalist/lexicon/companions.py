"""The words that come with those that a docstring's legend states."""

import re
from collections.abc import Iterator

from formalist.lexicon.concepts import Concept
from formalist.lexicon.legend import Legend, slots
from formalist.lexicon.signs import name_in

KINDS = ("number", "integer", "function", "map", "sequence", "set", "list", "relation")
_LETTERS = "xyzuvwabc"
_PARTICIPLES = {"holds": "held", "catches": "caught", "beats": "beaten", "sees": "seen", "hides": "hidden"}
_PARTICIPLES |= {
    "feeds": "fed",
    "leads": "led",
    "meets": "met",
    "splits": "split",
    "hits": "hit",
    "cuts": "cut",
    "undoes": "undone",
}
_SET = re.compile(
    r"the ([^#]+?)(?:( of(?: [a-z]+)?) #(\d)(?:(?! and #).*| and .*)| (?:at|for|with|about|around|modulo) .*)"
)


def variants(wording: str) -> Iterator[str]:
    """A perfect number is perfect, and a is friendly with b if they are friendly."""
    yield wording
    if found := re.fullmatch(rf"#1 is an? ([^#]+) (?:{'|'.join(KINDS)})", wording):
        yield f"#1 is {found[1]}"
    elif found := re.fullmatch(r"#1 and #2 are ([\w -]+[^su])s( modulo #3)?", wording):
        yield f"#1 is a {found[1]} of #2{found[2] or ''}"
    elif found := re.fullmatch(r"#1 and #2 are ([\w -]+?)( modulo #3)?", wording):
        yield from (f"#1 is {found[1]} {word} #2{found[2] or ''}" for word in ("to", "with"))
    elif found := re.fullmatch(r"#1 is (?!an? |the )([\w -]+) (?:to|with) #2( modulo #3)?", wording):
        yield f"#1 and #2 are {found[1]}{found[2] or ''}"
    elif found := re.fullmatch(r"#1 (([\w-]+?)e?s) #2", wording):
        yield f"#2 is {_PARTICIPLES.get(found[1], found[2] + 'ed')} by #1"
    elif found := re.fullmatch(r"#1 and #2 ([a-z]+?)(?<!are)( modulo #3)?", wording):
        verb = found[1] + ("es" if found[1].endswith(("s", "x", "ch", "sh")) else "s")
        yield from (f"#1 {verb} {word}#2{found[2] or ''}" for word in ("with ", ""))
    elif found := re.fullmatch(r"#1, #2 and #3 (?:are|form) (?:an? )?([\w -]+?)(?: triple)?", wording):
        forms = (
            f"are {found[1]}",
            *(f"{v} {a} {found[1]} triple" for v in ("are", "form") for a in ("a", "an")),
        )
        yield from (f"#1, #2 and #3 {form}" for form in forms)
    elif found := re.fullmatch(r"#1 is (an? [\w -]+) for #2", wording):
        yield f"#1 is {found[1]} of #2"
    elif found := re.fullmatch(r"#1 is ([\w-]+) for #2", wording):
        yield f"#1 is a {found[1]} point of #2"
    elif found := re.fullmatch(r"the ([\w -]+) (?:on|at) #1", wording):
        yield f"the {found[1]} of #1"
    if " modulo " in wording:
        yield wording.replace(" modulo ", " mod ")


def spelled_out(legend: Legend, arity: int) -> Legend:
    """With the argument that is understood."""
    links = ("with respect to", "under")
    return Legend(tuple(f"{w} {link} #{arity}" for link in links for w in legend.wordings), ())


def companions(concept: Concept, legend: Legend) -> Iterator[Concept]:
    """Concepts that stand for a formula of the definition: it as a function, or being among its values."""
    if legend.understood:
        yield _under_its_letter(concept, legend)
        return
    named = (re.fullmatch(r"([a-z]{4,})\(#1\)", template) for template in legend.notation)
    for name in filter(None, named) if concept.gives != "prop" and not legend.wordings else ():
        means = f"{concept.constant} #1"
        yield Concept(takes=concept.takes, gives=concept.gives, means=means, en=(f"the {name[1]} of #1",))
    for wording in legend.wordings:
        given = slots(wording)
        yield from _with_fewer_arguments(concept, wording)
        if concept.gives != "prop" and len(given) < len(concept.takes):
            yield _function(concept, given, wording)
            if (found := re.fullmatch(r"the ([^#]+[^su])s of #1", wording)) and concept.takes[1:2] == (
                "nat",
            ):
                yield from _among_values(concept, found[1], 1, legend.first_index)
        elif (found := re.fullmatch(r"the #([12])-th ([^#]+) of #[12]", wording)) and len(given) == 2:
            yield from _among_values(concept, found[2], int(found[1]) - 1, legend.first_index)
        elif (found := re.fullmatch(r"(the [^#]+) (?:of|at|on) #1", wording)) and concept.gives != "prop":
            # Of whole numbers, a bare "the weight" is rather that of the number in question.
            bare = [found[1]] * (concept.takes == ("real",) == (concept.gives,))
            whole = _function(concept, [], f"{found[1]} function")
            yield whole.model_copy(update={"en": (*whole.en, *bare)})
        elif (found := re.fullmatch(r"the #1-th ([^#]+)", wording)) and concept.takes == ("nat",):
            noun, start = found[1], f"{legend.first_index} ≤ k ∧ " if legend.first_index else ""
            kind = f"#1 is {'an' if noun[0].lower() in 'aeio' else 'a'} {noun}"
            member = f"∃ k : ℕ, {start}#1 = {concept.constant} k"
            yield Concept(takes=("N",), means=member, en=tuple(variants(kind)))
            later = f"(#1 + {legend.first_index})" if legend.first_index else "#1"
            yield Concept(
                takes=("nat",),
                gives=concept.gives,
                means=f"{concept.constant} {later}",
                en=(f"the #1-th of the {noun}s",),
            )
            whole = _function(concept, [], f"the {noun}s")
            names = (*whole.en, f"the sequence of {noun}s", f"the {noun.removesuffix(' number')} sequence")
            yield whole.model_copy(update={"en": names})


def _under_its_letter(concept: Concept, legend: Legend) -> Concept:
    """It can be said wherever that letter is a variable."""
    args = [f"#{place}" for place in range(1, len(concept.takes))]
    whole = (wording for wording in legend.wordings if len(slots(wording)) == len(args))
    return Concept(
        takes=concept.takes[:-1],
        gives=concept.gives,
        means=" ".join([concept.constant or "", *args, legend.understood]),
        notation=(*filter(None, map(name_in, legend.notation)), *legend.notation),
        en=tuple(variant for wording in whole for variant in variants(wording)),
    )


def _with_fewer_arguments(concept: Concept, wording: str) -> Iterator[Concept]:
    """A ball is the ball of some x and r, and the drift of f is its drift at each point."""
    if found := re.fullmatch(r"(#1 is [^#]+ with) ([^#]+) #2", wording):
        yield _for_some(concept, [1], f"{found[1]} some {found[2]}")
    elif found := re.fullmatch(r"#1 has (?:the )?([^#]+) #2 (at|on|for|under) #3", wording):
        yield from (_for_some(concept, [1, 3], f"#1 has {a} {found[1]} {found[2]} #2") for a in ("a", "some"))
    elif concept.gives.startswith("set") and (found := _SET.fullmatch(wording)):
        noun = f"{'an' if found[1][0].lower() in 'aeio' else 'a'} {found[1]}"
        yield _for_some(concept, [], f"#1 is {noun}")
        if found[2] and len(concept.takes) > 1:
            yield _for_some(concept, [int(found[3])], f"#1 is {noun}{found[2]} #2")
    elif len(concept.takes) == 3 and (found := re.fullmatch(r"the ([^#]+) of #([12]) by #[12]", wording)):
        yield from _among_values(concept, found[1], 2 - int(found[2]), 0)
    elif found := re.fullmatch(r"(the [^#]+ of #1) at #2", wording):
        yield _function(concept, [1], found[1])
    elif found := re.fullmatch(r"the #[12]-th ([^#]+) of #([12])", wording):
        yield from _among_values(concept, found[1], 2 - int(found[2]), 0) if concept.takes[2:] else ()
        yield _function(concept, [int(found[2])], f"the {found[1]}s of #{found[2]}")


def _for_some(concept: Concept, given: list[int], wording: str) -> Concept:
    """It holds, or has the value #1, for some choice of the arguments that are not given."""
    is_value, places = concept.gives != "prop", range(1, len(concept.takes) + 1)
    args = [f"#{given.index(p) + 1 + is_value}" if p in given else _LETTERS[p - 1] for p in places]
    binders = "".join(f"∃ {arg}, " for arg in args if arg.isalpha())
    return Concept(
        takes=(*[concept.gives] * is_value, *(concept.takes[place - 1] for place in given)),
        means=f"{binders}{'#1 = ' * is_value}{concept.constant} {' '.join(args)}",
        en=(wording,),
    )


def _among_values(concept: Concept, noun: str, index: int, first: int) -> Iterator[Concept]:
    """A bit of x is the k-th bit of x for some k. `index` is the place of k among the arguments."""
    if len(concept.takes) > 3:
        return
    value = f"{concept.constant} {'#2 k' if index else 'k #2'}"
    value = f"(fun x ↦ {value} x)" if concept.takes[2:] else value
    yield Concept(
        takes=("function A B" if concept.takes[2:] else concept.gives, concept.takes[1 - index]),
        means=f"∃ k, {f'{first} ≤ k ∧ ' * bool(first)}#1 = {value}",
        en=(f"#1 is {'an' if noun[0].lower() in 'aeio' else 'a'} {noun} of #2",),
    )


def _function(concept: Concept, given: list[int], wording: str) -> Concept:
    """The arguments that the wording leaves out are those of a function."""
    places = range(1, len(concept.takes) + 1)
    args = [f"#{given.index(place) + 1}" if place in given else _LETTERS[place - 1] for place in places]
    binders = "".join(f"fun {arg} ↦ " for arg in args if arg.isalpha())
    return Concept(
        takes=tuple(concept.takes[place - 1] for place in given),
        gives="function A B",
        means=f"{binders}{concept.constant} {' '.join(args)}",
        en=(re.sub(r"#(\d)", lambda slot: args[int(slot[1]) - 1], wording),),
    )
