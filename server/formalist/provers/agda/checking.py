"""Checking drafts at a place: in its hole, which takes milliseconds, or else by loading their text."""

import re
from collections import Counter
from collections.abc import Sequence

from formalist.provers.agda.process import AgdaDied, AgdaTimedOut, quoted
from formalist.provers.agda.reports import diagnose, messages
from formalist.provers.agda.scope import Scope
from formalist.provers.agda.session import Load
from formalist.provers.protocols import Draft, Verdict
from formalist.statement.source import Edit, FormalistError

HOLE = "{!!}"

# Any other text, such as a comment or a line that is not indented, could read differently in a hole.
_PLAIN = re.compile(
    rf"(?P<name>\S+) : (?P<type>(?:(?!--|\{{[-!]|[?;\n]).|\n )+)\n(?P=name) = {re.escape(HOLE)}"
)
_MOST_FILLINGS = 100
"""Each filling nests the hole deeper, and slows the next."""


async def check_drafts(scope: Scope, drafts: Sequence[Draft], earlier: Sequence[Edit]) -> list[Verdict]:
    sharing = Counter(draft.edits[:-1] for draft in drafts)
    verdicts: dict[int, Verdict] = {}
    for imports in sharing:
        probe: Load | None = None
        for index, draft in enumerate(drafts):
            if draft.edits[:-1] != imports:
                continue
            try:
                verdict = None
                # New imports take a load in any case, and then it may as well hold the draft.
                if not imports or sharing[imports] > 1:
                    verdict, probe = await _in_hole(scope, draft, [*earlier, *imports], probe)
                verdicts[index] = verdict or await _by_loading(scope, draft, earlier)
            except (AgdaDied, AgdaTimedOut) as error:
                verdicts[index], probe = Verdict("not checked", str(error)), None
    return [verdicts[index] for index in range(len(drafts))]


async def _in_hole(
    scope: Scope, draft: Draft, edits: Sequence[Edit], probe: Load | None
) -> tuple[Verdict | None, Load | None]:
    """No verdict where a hole cannot tell. The probe comes back if it can serve the next draft."""
    plain = _PLAIN.fullmatch(draft.text)
    if not plain or draft.edits[-1:] != scope.insertion.edits([], draft.text) or not _is_balanced(draft.text):
        return None, None
    try:
        probe = probe or await scope.probe(edits)
    except (AgdaDied, AgdaTimedOut):
        raise
    except FormalistError:
        return None, None
    # Unlike inferring a type, filling a hole makes Agda report what it could not solve.
    filling = f"let formalist-check = λ (x : {' '.join(plain['type'].split())}) → x in ?"
    clash, answer = await scope.session.ask(
        f"Cmd_why_in_scope {scope.hole} noRange {quoted(plain['name'])}",
        f"Cmd_give WithoutForce {scope.hole} noRange {quoted(filling)}",
    )
    if answer["kind"] == "Error":
        cause = messages(answer)[0].body
        return (None, None) if "eneralizable" in cause else (Verdict("failed", cause), probe)
    is_solved = all(len(answer[key]) <= len(probe.report[key]) for key in ("invisibleGoals", "errors"))
    if not is_solved or not clash.get("message", "").endswith("not in scope."):
        scope.session.remember(None)
        return None, None
    probe = scope.advance(probe, answer)
    if scope.hole > len(answer["visibleGoals"]) + _MOST_FILLINGS:
        scope.session.remember(None)
        return Verdict("elaborates"), None
    return Verdict("elaborates"), probe


async def _by_loading(scope: Scope, draft: Draft, earlier: Sequence[Edit]) -> Verdict:
    load = await scope.load([*earlier, *draft.edits])
    found = diagnose(load, scope.session.mirror)
    if load.stopped:
        return Verdict("failed", found[0].message)
    start = scope.insertion.offset + sum(
        len(edit.text) for edit in scope.above([*earlier, *draft.edits[:-1]])
    )
    own = [diagnostic for diagnostic in found if diagnostic.span.start >= start]
    if errors := [diagnostic.message for diagnostic in own if diagnostic.severity == "error"]:
        return Verdict("failed", "\n".join(errors))
    if HOLE in draft.text and not own:
        return Verdict("failed", "Agda does not read the statement as code at this place.")
    return Verdict("elaborates")


def _is_balanced(text: str) -> bool:
    depth = 0
    for bracket in re.findall(r"[()]", text):
        depth += 1 if bracket == "(" else -1
        if depth < 0:
            return False
    return depth == 0
