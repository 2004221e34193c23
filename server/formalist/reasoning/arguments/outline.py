"""The shape of a proof: which of its remarks make an induction, a case, or one direction."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from formalist.lexicon.concepts import Lexicon
from formalist.prose.arguments.remarks import SUPPOSING, Remark
from formalist.prose.arguments.scanning import remarks
from formalist.prose.formula.relations import negation
from formalist.prose.reader import LONGEST_PROSE
from formalist.prose.readings import Unreadable
from formalist.reasoning.arguments import blocks
from formalist.reasoning.arguments.blocks import Row
from formalist.reasoning.arguments.claims import Made, instances, introduction, is_setting, made, witness
from formalist.reasoning.arguments.induction import inductive_parts, is_structural
from formalist.reasoning.arguments.situation import FALSE, Situation, form, unpacked
from formalist.reasoning.arguments.unfolding import halves, unfolded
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
from formalist.statement.terms import (
    App,
    Bind,
    Const,
    Term,
    app,
    children,
    concept_of,
    free_names,
    joined,
    operands,
    subterms,
)
from formalist.statement.tree import Statement, decompose

MOST_REMARKS = 300
_CONDITIONS = ("lt", "le", "gt", "ge", "even", "odd", "positive", "negative", "nonnegative")


def read_argument(prose: str, goal: Statement, lexicon: Lexicon) -> Moves:
    """`goal.context` is what the prover has at the start of the proof. Spans are offsets in the prose."""
    whole = Span(len(prose) - len(prose.lstrip()), len(prose.rstrip()))
    if whole.end - whole.start > LONGEST_PROSE:
        return (Unread(f"this is longer than the limit of {LONGEST_PROSE:,} characters", span=whole),)
    start = Situation(lexicon, {}, (), goal.claim)
    start = start.knowing(*(premise.term for premise in goal.premises), variables=goal.variables)
    opening, now = introduction(start)
    try:
        row = _without_half_read(remarks(prose, lexicon, blocks.variables(now)), prose, now)
        if len(row) > MOST_REMARKS:
            raise Unreadable(f"this has more than the limit of {MOST_REMARKS} claims and cues")
        return (*opening, *_moves(row, replace(now, sure=not _has_other_notation(row, now))))
    except Unreadable as problem:
        return (Unread(str(problem), span=whole),)
    except RecursionError:
        return (Unread("this is nested too deeply to read", span=whole),)


def _without_half_read(row: Row, prose: str, now: Situation) -> Row:
    """The "n = 2n" of "double n = 2n" is no claim."""
    names = {
        part.name.rpartition(".")[2] for part in subterms(now.goal) if isinstance(part, Const) and part.args
    }

    def checked(remark: Remark) -> Remark:
        before = prose[: remark.span.start].replace("$", " ").split()[-1:]
        if not (remark.term and names.intersection(before)):
            return remark
        reason = f"put the arguments of {before[0]} in brackets directly after it"
        return replace(
            remark, role="assume" if remark.role in SUPPOSING else "unread", term=None, reason=reason
        )

    return list(map(checked, row))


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
    goal = now.goal
    moves, now = introduction(unfolded(row, now))
    if moves:
        row = _about(row, goal, now)
    if parts := halves(row, now):
        return [*moves, *(_part(term, proof, now) for term, proof in parts)], now
    while row:
        taken, (new, now) = _next(row, now)
        moves, row = moves + new, row[taken:]
    return moves, now


def _about(row: Row, goal: Term, now: Situation) -> Row:
    """The x of "Take an x in A" has just been introduced, and "so A ⊆ B" only says that the proof is over."""
    row = [remark for remark in row if not ((said := now.attempt(remark)) and form(said) == form(goal))]
    first = next((remark for remark in row if remark.term), None)
    if first is None or first.role not in (*SUPPOSING, "choose"):
        return row
    return [replace(r, witnesses=r.witnesses.difference(now.types)) if r is first else r for r in row]


def _part(term: Term, proof: Row, now: Situation) -> Have:
    return Have(term, _moves(proof, replace(now, goal=term)), False, span=proof[0].span if proof else None)


def _next(row: Row, now: Situation) -> tuple[int, Made]:
    """How many remarks the next moves take."""
    first = row[0]
    if first.role == "unread":
        return 1, ([Unread(first.reason, span=first.span)], replace(now, sure=now.sure and first.literal))
    if settings := list(takewhile(lambda r: r.sentence == first.sentence and is_setting(r, now), row)):
        return len(settings), instances(settings, now)
    if given := witness(first, now):
        return 1, given
    if _picks_a_case(first, now):
        return _next([replace(first, role="assume"), *row[1:]], now)
    if is_structural(row, now):
        return len(row), ([Unread("an induction on a list is left to proof search", span=first.span)], now)
    if (
        split := _induction(row, now)
        or _directions(row, now)
        or _general_part(row, now)
        or _refutation(row, now)
        or _counterexample(row, now)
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
    # So is what is said for an equivalence whose directions are not told apart.
    is_one_way = (
        concept_of(now.goal) == "iff" and concept_of(first.term) != "iff" and not _next_direction(row)
    )
    is_asserted = first.role in ("claim", "reason", "write") and not (is_refuted or is_one_way)
    if _denies_the_goal(first, now):
        now = replace(now, sure=False)
    return 1, made(first if is_asserted else replace(first, literal=False), now)


def _picks_a_case(remark: Remark, now: Situation) -> bool:
    """As in "Say x < y" or "Take m to be even", which bring in no letter and give no value."""
    if remark.role not in ("write", "choose") or remark.term is None or remark.witnesses:
        return False
    parts = map(concept_of, operands("and", remark.term))
    return all(each in _CONDITIONS for each in parts) and not now.strangers(now.spoken(remark.term))


def _denies_the_goal(remark: Remark, now: Situation) -> bool:
    """Nobody claims that but under an assumption, whatever words it was made in."""
    said = now.attempt(remark)
    parts = operands("and", said) if said else []
    return any(form(part) == form(each, holds=False) for part in parts for each in operands("or", now.goal))


def _induction(row: Row, now: Situation) -> Move | None:
    if (parts := inductive_parts(row, now)) is None:
        return None
    base, step = _moves(parts.base, parts.at_base), _moves(parts.step, parts.at_step)
    span = row[0].span
    if not parts.earlier:
        return Induction(parts.variable, parts.start, base, step, span=span)
    for _ in range(parts.earlier):
        step = (Parts((), step, span=span),)
    return Have(
        parts.claim, (Induction(parts.variable, parts.start, base, step, span=span),), False, span=span
    )


def _next_direction(row: Row) -> str | None:
    return next((remark.role for remark in row if remark.role in (*SUPPOSING, "forward", "converse")), None)


def _directions(row: Row, now: Situation) -> Move | None:
    is_opened = row[0].role in (*SUPPOSING, "forward") or _next_direction(row) == "converse"
    if concept_of(now.goal) != "iff" or not is_opened:
        return None
    left, right = children(now.goal)
    turn = blocks.turn(row, now)
    if turn is None:
        return None
    rows = [row[:turn], row[turn:]]
    if blocks.argues_backwards(rows[0], now) or blocks.argues_forwards(rows[1], now):
        rows.reverse()
    goals = (app("implies", left, right), app("implies", right, left))
    first, second = (_moves(half, replace(now, goal=goal)) for half, goal in zip(rows, goals, strict=True))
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
    denial = _denial(now.goal)
    if now.goal != FALSE and row[0].role == "otherwise":  # No case has come before "If not".
        return Contradiction(_under(denial, row[1:], replace(now, goal=FALSE)), span=row[0].span)
    if now.goal == FALSE or row[0].role not in (*SUPPOSING, "contrary"):
        return None
    supposed = blocks.supposed(row[row[0].role == "contrary" :], now)
    is_denial = supposed is not None and form(supposed) == form(denial)
    is_announced = any(remark.role == "contrary" for remark in row if remark.sentence == row[0].sentence)
    is_of_nonexistence = bool(unpacked(denial)[0]) and concept_of(now.goal) == "not"
    if not (is_denial or is_of_nonexistence or (is_announced and not blocks.goes_on_after_absurdity(row))):
        return None
    return Contradiction(_under(denial, row, replace(now, goal=FALSE), restated=True), span=row[0].span)


def _counterexample(row: Row, now: Situation) -> Move | None:
    """As in "Take x = 1/2", where the goal is that something does not always hold."""
    match now.goal:
        case App("not", (Bind("forall") as law,)):
            inside = replace(now, goal=_failure(law))
            if witness(row[0], inside):
                return Have(inside.goal, _moves(row, inside), False, span=row[0].span)
    return None


def _failure(law: Term) -> Term:
    match law:
        case Bind("forall", body=body):
            return replace(law, binder="exists", body=_failure(body))
        case App("implies", (premise, conclusion)):
            return app("and", premise, _failure(conclusion))
    return _denial(law)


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
