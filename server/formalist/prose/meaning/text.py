"""Interpreting parse trees, and putting sentences together as one proposition."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from inspect import getmembers, isfunction
from pkgutil import iter_modules
from typing import Any, TypeVar

from formalist.prose import meaning
from formalist.prose.formula.relations import INDEXED
from formalist.prose.meaning.clauses import implies
from formalist.prose.meaning.discourse import ANONYMOUS, Discourse, Fork
from formalist.prose.meaning.scope import assumed, close, conjunction, connect
from formalist.prose.meaning.values import Claim, Rejected, Sentence
from formalist.prose.readings import Unreadable
from formalist.prose.syntax.chart import Tree
from formalist.prose.syntax.terminals import Token
from formalist.statement.source import Span
from formalist.statement.terms import (
    App,
    Bind,
    Call,
    Term,
    app,
    children,
    concept_of,
    free_names,
    map_children,
    operands,
    subterms,
)

Given = TypeVar("Given")
Result = TypeVar("Result")
_MOST_FORKS = 32
_EITHER_WAY = "subset_either_way"


def actions() -> dict[str, Callable[..., Any]]:
    """The public functions of this package, by the names that grammar files call them."""
    modules = (import_module(f"{meaning.__name__}.{each.name}") for each in iter_modules(meaning.__path__))
    return {name.rstrip("_"): action for module in modules for name, action in getmembers(module, isfunction)}


def outcomes(
    here: Discourse, work: Callable[[Discourse, Given], Result], given: Given
) -> Iterator[tuple[Result, Discourse]]:
    """Run the work once for every series of choices that it can make."""
    waiting: list[tuple[int, ...]] = [()]
    while waiting:
        choices = waiting.pop(0)
        forked = here.fork(choices)
        try:
            yield work(forked, given), forked
        except Fork as fork:
            waiting += [(*choices, option) for option in range(fork.options)]
            del waiting[_MOST_FORKS:]
        except Rejected:
            continue


def interpret(here: Discourse, tree: Tree | Token) -> Any:
    if isinstance(tree, Token):
        assert tree.term is not None
        here.sequences |= {
            p.function for p in subterms(tree.term) if isinstance(p, Call) and p.type == INDEXED
        }
        for name in free_names(tree.term):
            here.first_use.setdefault(name, tree.span.start)
        return (
            _with_inclusion(tree.term, here.choose(["subset", "proper_subset"]))
            if _EITHER_WAY in map(concept_of, subterms(tree.term))
            else tree.term
        )
    values = {n: interpret(here, child) for n, child in zip(tree.rule.numbers, tree.children, strict=True)}
    here.span = tree.span
    value = tree.rule.action(here, values)
    if not isinstance(value, Claim):
        return value
    if concept_of(value.term) == "equivalent" and here.modulus:
        value = replace(value, term=app("congruent", *children(value.term), here.modulus))
    return replace(value, term=_located(value.term, tree.span))


def _with_inclusion(term: Term, concept: str) -> Term:
    """Authors differ on whether ⊂ allows equality."""
    term = map_children(term, lambda child: _with_inclusion(child, concept))
    return App(concept, children(term), span=term.span) if concept_of(term) == _EITHER_WAY else term


def _located(term: Term, span: Span) -> Term:
    if term.span is not None:
        return term
    if isinstance(term, App) and term.concept == "and":
        return App("and", tuple(_located(arg, span) for arg in term.args), span=span)
    return replace(term, span=span)


def proposition(here: Discourse, sentences: Sequence[Sentence]) -> Term:
    """Plain sentences before "then" or "show that" are assumptions too."""
    sentences = _continuations_joined(sentences)
    last = max((index for index, sentence in enumerate(sentences) if sentence.announced), default=0)
    steps: list[tuple[bool, Claim]] = []
    for index, sentence in enumerate(sentences):
        given = index < last and not any(earlier.announced for earlier in sentences[: index + 1])
        for is_assumed, claim in ((True, sentence.assumption), (given, sentence.conclusion)):
            if claim and steps and is_assumed and steps[-1][0]:
                steps[-1] = (True, connect("and", steps[-1][1], claim))
            elif claim:
                if is_assumed:
                    _refuse_a_fresh_start(steps, claim)
                steps.append((is_assumed, claim))
    if not steps or steps[-1][0]:
        raise Rejected
    whole = steps.pop()[1]
    for is_assumed, claim in reversed(steps):
        whole = implies(here, claim, whole) if is_assumed else _side_by_side(claim, whole)
    term = close(whole, located=False)
    if _leaks(term, ANONYMOUS):
        raise Rejected
    return term


def _side_by_side(earlier: Claim, later: Claim) -> Claim:
    """The later sentence may use the earlier one's variables, but its "for odd n" does not reach back."""
    if any(quantifier.variables for quantifier in later.pending):
        later = Claim(close(later))
    if earlier.pending and all(
        q.variables and q.names.isdisjoint(free_names(later.term)) for q in earlier.pending
    ):
        earlier = Claim(close(earlier))
    return connect("and", earlier, later)


def _continuations_joined(sentences: Sequence[Sentence]) -> list[Sentence]:
    """After "If n is odd, so is n². Moreover…", n is still odd."""
    joined: list[Sentence] = []
    for sentence in sentences:
        earlier, new = joined[-1].conclusion if joined else None, sentence.conclusion
        is_conditional = bool(earlier and concept_of(earlier.term) == "implies")
        if earlier and new and sentence.continues and (is_conditional or not sentence.announced):
            premises = children(earlier.term)[:1] if is_conditional else ()
            names = {name for q in earlier.pending for name in q.names}.union(*map(free_names, premises))
            if concept_of(new.term) != "implies" and not names.isdisjoint(free_names(close(new))):
                both = conjunction([children(earlier.term)[1] if premises else earlier.term, close(new)])
                term = app("implies", *premises, both) if premises else both
                joined[-1] = replace(joined[-1], conclusion=replace(earlier, term=term))
                continue
        joined.append(sentence)
    return joined


def _refuse_a_fresh_start(steps: Sequence[tuple[bool, Claim]], assumption: Claim) -> None:
    """As in "Let x > 0. Then…. Let x < 0. Then…", where the first assumption may have been dropped."""
    parts = (
        part for is_assumed, claim in steps if is_assumed for part in operands("and", assumed(claim).term)
    )
    conditioned = {name for part in parts if concept_of(part) != "is_a" for name in free_names(part)}
    if conditioned and conditioned.issuperset(free_names(new := assumed(assumption).term)):
        raise Unreadable(
            "it is unclear whether the earlier assumptions still hold", *filter(None, [new.span])
        )


def is_sound(sentence: Sentence) -> bool:
    """Within one sentence. Things with no name may still come from an earlier one."""
    try:
        claims = filter(None, [sentence.assumption, sentence.conclusion])
        return not any(_leaks(close(claim), f"{ANONYMOUS}owner") for claim in claims)
    except Rejected:
        return False


def _leaks(term: Term, unnamed: str) -> bool:
    """A witness, a variable bound under one, or a thing with no name, is used outside its scope."""
    witnesses = {
        part.name for part in subterms(term) if isinstance(part, Bind) and part.binder.startswith("exists")
    }
    existentials = (part for part in subterms(term) if isinstance(part, Bind) and part.name in witnesses)
    inner = (each for part in existentials for each in subterms(part) if isinstance(each, Bind))
    witnesses |= {each.name for each in inner if each.binder != "lambda"}
    return any(name in witnesses or name.startswith(unnamed) for name in free_names(term))
