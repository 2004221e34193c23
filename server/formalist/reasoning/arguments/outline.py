"""The shape of a proof: which of its remarks make an induction, a case, or one direction."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from formalist.lexicon.concepts import Lexicon
from formalist.prose.arguments.remarks import SUPPOSING
from formalist.prose.arguments.scanning import remarks
from formalist.prose.formula.relations import negation
from formalist.prose.reader import LONGEST_PROSE
from formalist.prose.readings import Unreadable
from formalist.reasoning.arguments import blocks
from formalist.reasoning.arguments.blocks import Row
from formalist.reasoning.arguments.claims import Made, instances, introduction, is_setting, made, witness
from formalist.reasoning.arguments.induction import inductive_parts
from formalist.reasoning.arguments.situation import FALSE, Situation, form, unpacked
from formalist.statement.argument import (
    Case,
    Cases,
    Contradiction,
    Have,
    Induction,
    Move,
    Moves,
    Obtain,
    Parts,
    Unread,
)
from formalist.statement.source import Span
from formalist.statement.terms import App, Term, app, children, concept_of, free_names, joined, operands
from formalist.statement.tree import Statement, decompose

MOST_REMARKS = 300


def read_argument(prose: str, goal: Statement, lexicon: Lexicon) -> Moves:
    """`goal.context` is what the prover has at the start of the proof. Spans are offsets in the prose."""
    whole = Span(len(prose) - len(prose.lstrip()), len(prose.rstrip()))
    if whole.end - whole.start > LONGEST_PROSE:
        return (Unread(f"this is longer than the limit of {LONGEST_PROSE:,} characters", span=whole),)
    start = Situation(lexicon, {}, (), goal.claim)
    start = start.knowing(*(premise.term for premise in goal.premises), variables=goal.variables)
    opening, now = introduction(start)
    try:
        row = remarks(prose, lexicon, blocks.variables(now))
        if len(row) > MOST_REMARKS:
            raise Unreadable(f"this has more than the limit of {MOST_REMARKS} claims and cues")
        return (*opening, *_moves(row, replace(now, sure=not _has_other_notation(row, now))))
    except Unreadable as problem:
        return (Unread(str(problem), span=whole),)
    except RecursionError:
        return (Unread("this is nested too deeply to read", span=whole),)


def _has_other_notation(row: Row, now: Situation) -> bool:
    """The goal has a function that the prose never names, so it may be what the prose writes as `a * b`."""
    named = {name.lower() for remark in row if remark.term for name in free_names(remark.term)}
    functions = (
        name for name in free_names(now.goal) if concept_of(now.types.get(name, FALSE)) == "function"
    )
    return any(name.lower() not in named for name in functions)


def _moves(row: Row, now: Situation) -> Moves:
    return tuple(_followed(row, now)[0])


def _followed(row: Row, now: Situation) -> Made:
    moves, now = introduction(now)
    while row:
        taken, (new, now) = _next(row, now)
        moves, row = moves + new, row[taken:]
    return moves, now


def _next(row: Row, now: Situation) -> tuple[int, Made]:
    """How many remarks the next moves take."""
    first = row[0]
    if first.role == "unread":
        return 1, ([Unread(first.reason, span=first.span)], replace(now, sure=now.sure and first.literal))
    if settings := list(takewhile(lambda r: r.sentence == first.sentence and is_setting(r, now), row)):
        return len(settings), instances(settings, now)
    if given := witness(first, now):
        return 1, given
    if (
        split := _induction(row, now)
        or _directions(row, now)
        or _general_part(row, now)
        or _refutation(row, now)
    ):
        return len(row), ([split], now)
    if first.role in ("aim", "claimed") and first.term:
        return _aim(row, now)
    if first.role in (*SUPPOSING, "first") and (supposed := _supposition(row, now)):
        return supposed
    if first.term is None or first.role == "induction":
        return 1, ([], now)
    # What leads to a contradiction is under some assumption, even if that was not seen.
    is_refuted = now.goal != FALSE and any(remark.role == "absurd" for remark in row)
    is_asserted = first.role in ("claim", "reason", "write") and not is_refuted
    return 1, made(first if is_asserted else replace(first, literal=False), now)


def _induction(row: Row, now: Situation) -> Move | None:
    if (parts := inductive_parts(row, now)) is None:
        return None
    base, step = _moves(parts.base, parts.at_base), _moves(parts.step, parts.at_step)
    return Induction(parts.variable, parts.start, base, step, span=row[0].span)


def _directions(row: Row, now: Situation) -> Move | None:
    if concept_of(now.goal) != "iff" or row[0].role not in SUPPOSING:
        return None
    left, right = children(now.goal)
    turn = blocks.turn(row, now)
    if turn is None:
        return None
    halves = [row[:turn], row[turn:]]
    if blocks.argues_backwards(halves[0], now) or blocks.argues_forwards(halves[1], now):
        halves.reverse()
    goals = (app("implies", left, right), app("implies", right, left))
    first, second = (_moves(half, replace(now, goal=goal)) for half, goal in zip(halves, goals, strict=True))
    return Parts(first, second, span=row[0].span)


def _general_part(row: Row, now: Situation) -> Move | None:
    """As in "Then δ > 0. Let x satisfy…", where the goal is "δ > 0, and for all x…"."""
    if concept_of(now.goal) != "and" or row[0].role not in SUPPOSING:
        return None
    general = children(now.goal)[1]
    letters = {*row[0].letters, *(free_names(row[0].term) if row[0].term else ())} - now.types.keys()
    if letters.isdisjoint(variable.name for variable in decompose(general).variables):
        return None
    return Parts((), _moves(row, replace(now, goal=general)), span=row[0].span)


def _refutation(row: Row, now: Situation) -> Move | None:
    """The goal itself is proved by contradiction."""
    if now.goal == FALSE or row[0].role not in (*SUPPOSING, "contrary"):
        return None
    supposed = blocks.supposed(row[row[0].role == "contrary" :], now)
    denial = _denial(now.goal)
    is_denial = supposed is not None and form(supposed) == form(denial)
    is_announced = any(remark.role == "contrary" for remark in row if remark.sentence == row[0].sentence)
    is_of_nonexistence = bool(unpacked(denial)[0]) and concept_of(now.goal) == "not"
    if not (is_denial or is_of_nonexistence or (is_announced and not blocks.goes_on_after_absurdity(row))):
        return None
    return Contradiction(_under(denial, row, replace(now, goal=FALSE), restated=True), span=row[0].span)


def _under(assumption: Term, row: Row, now: Situation, restated: bool = False) -> Moves:
    """`restated` says that the row opens by assuming it in its own words, which then follow from it."""
    variables, fact = unpacked(assumption)
    opening = [Obtain(variables, fact, False, span=row[0].span if row else None)] if variables else []
    if restated:
        sentences = [remark.sentence for remark in row if remark.role in SUPPOSING][:1]
        row = [
            replace(remark, role="claim", literal=False)
            if remark.role in SUPPOSING and remark.sentence in sentences
            else remark
            for remark in row
            if remark.role != "contrary" and not (remark.role == "unread" and remark.sentence in sentences)
        ]
        row = [remark for remark in row if not (variables and remark.witnesses & {v.name for v in variables})]
    return (*opening, *_moves(row, now.knowing(fact, variables=variables)))


def _aim(row: Row, now: Situation) -> tuple[int, Made]:
    """What is to be shown comes after what shows it."""
    aim = replace(row[0], role="claim", literal=row[0].literal and row[0].role == "claimed")
    term = now.attempt(aim)
    if term is None or term == now.goal or unpacked(term)[0][len(aim.witnesses) :]:
        return 1, ([], now)
    end = blocks.end_of_proof(row)
    proof, after = _followed(row[1:end], replace(now, goal=term))
    if not all(isinstance(move, Have | Obtain | Unread) for move in proof):
        return end, ([Have(term, tuple(proof), aim.literal, span=aim.span)], now.knowing(term))
    shown, after = made(aim, replace(after, goal=now.goal))
    return end, ([*proof, *shown], after)


def _supposition(row: Row, now: Situation) -> tuple[int, Made] | None:
    """None if it only restates a fact or names a value."""
    first = row[0]
    assumption = blocks.supposed(row, now)
    if assumption is None or now.knows(assumption) or blocks.defines(row, now):
        return None
    end = next((index for index, remark in enumerate(row) if remark.role == "merge"), len(row))
    cases = blocks.cases(row[:end], now)
    if len({form(term) for term, _ in cases}) < 2:
        return _lone(assumption, row[len(blocks.opening(row)) : end], row, now)
    claim = next((remark for remark in row[end : end + 2] if remark.term), None)
    shown = now.attempt(claim) if claim and any(remark.term for remark in row[end + 2 :]) else None
    if claim and shown:
        split = _cases(cases, replace(now, goal=shown), first.span)
        return end + 2, ([Have(shown, (split,), claim.literal, span=claim.span)], now.knowing(shown))
    return len(row), ([_cases([(term, (*body, *row[end:])) for term, body in cases], now, first.span)], now)


def _cases(cases: Sequence[tuple[Term, Row]], now: Situation, span: Span) -> Cases:
    found = (Case(term, _under(term, body, now), span=body[0].span if body else span) for term, body in cases)
    return Cases(tuple(found), span=span)


def _lone(assumption: Term, body: Row, row: Row, now: Situation) -> tuple[int, Made]:
    """An assumption with no other case beside it is refuted, or is a condition, or is one of two alike."""
    span, opening = row[0].span, len(blocks.opening(row))
    absurd = next((index for index, remark in enumerate(body) if remark.role == "absurd"), None)
    if absurd is not None:
        end = absurd + 1 + len(list(takewhile(lambda remark: remark.role == "reason", body[absurd + 1 :])))
        proof = Contradiction(_under(assumption, body[:end], replace(now, goal=FALSE)), span=span)
        denial = negation(assumption)
        return opening + end, ([Have(denial, (proof,), False, span=span)], now.knowing(denial))
    if row[0].role == "if" and len(within := blocks.sentence_of(body)) < len(body):
        shown = [move.term for move in _under(assumption, within, now) if isinstance(move, Have)]
        if shown and not unpacked(assumption)[0]:
            law = app("implies", assumption, joined("and", shown))
            # The sentences after it may still be under the condition.
            after = replace(now.knowing(law), sure=False)
            return opening + len(within), ([Have(law, (), False, span=span)], after)
    is_passing = row[0].role == "if" and not any(remark.term for remark in blocks.sentence_of(body))
    if is_passing or not any(remark.term for remark in body):
        return opening, ([], replace(now, sure=False))
    other = blocks.mirrored(assumption, body) or (_denial(assumption), ())
    return len(row), ([_cases([(assumption, body), other], now, span)], now)


def _denial(term: Term) -> Term:
    match term:
        case App("not", (inner,)):
            return inner
        case App("ne", sides):
            return App("eq", sides)
        case App("or"):
            return joined("and", map(_denial, operands("or", term)))
    return negation(term)
