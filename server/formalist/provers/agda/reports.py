"""Agda's errors, warnings and goals, as diagnostics at their ranges in the buffer."""

import re
from dataclasses import dataclass
from pathlib import Path

from formalist.provers.agda.mirror import Mirror
from formalist.provers.agda.outline import outline_of
from formalist.provers.agda.process import Response
from formalist.provers.agda.session import Load
from formalist.provers.agda.tokens import line_starts
from formalist.statement.source import Diagnostic, FormalistError, Severity, Span

# `path:7,21-24` or `path:7,1-9,10`. Agda 2.8 writes dots for the commas, and then a label.
_LOCATION = re.compile(
    r"""^(?:(?P<path>[^\n]*?\.l?agda[.a-z]*):)?
        (?P<line>\d+)[,.](?P<column>\d+)(?:-(?:(?P<end_line>\d+)[,.])?(?P<end_column>\d+))?(?=:|$):?\s*
        (?:(?:error|warning):[ ]*(?:\[(?P<error>[\w.]+)\]|-W\[no\](?P<warning>\w+))?\s*)?""",
    re.VERBOSE | re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    severity: Severity

    @property
    def body(self) -> str:
        """Without the location, which parse errors give twice."""
        text = self.text.strip()
        while found := _LOCATION.match(text):
            text = text[found.end() :]
        return text


def messages(report: Response) -> list[Message]:
    errors = [report["error"]] if report["kind"] == "Error" else report["errors"]
    found = [Message(error["message"], "error") for error in errors]
    return found + [Message(warning["message"], "warning") for warning in report["warnings"]]


def diagnose(load: Load, mirror: Mirror) -> list[Diagnostic]:
    """When Agda stopped early, the first diagnostic says why."""
    starts = line_starts(load.document.text)
    found = [_locate(message, load, mirror, starts) for message in messages(load.report)]
    for goal in load.report.get("visibleGoals", ()):
        if span := goal_span(goal, starts):
            found.append(Diagnostic(span, "information", "hole", "agda", f"Goal: {_type(goal)}"))
    for goal in load.report.get("invisibleGoals", ()):
        if span := goal_span(goal, starts):
            message = f"Unsolved metavariable {goal['constraintObj']['name']} : {_type(goal)}"
            found.append(Diagnostic(span, "error", "unsolved-meta", "agda", message))
    holes = {diagnostic.span for diagnostic in found if diagnostic and diagnostic.code == "hole"}
    # The unknown type of a hole is no second fault.
    kept = (each for each in found if each and not (each.code == "unsolved-meta" and each.span in holes))
    return list(dict.fromkeys(kept))


def goal_span(goal: Response, starts: list[int]) -> Span | None:
    intervals = goal["constraintObj"]["range"]
    if not intervals:
        return None
    start, end = intervals[0]["start"], intervals[-1]["end"]
    return Span(_offset(starts, start["line"], start["col"]), _offset(starts, end["line"], end["col"]))


def describe_goal(information: Response) -> str:
    """Markdown for a hole's goal and context."""
    context = [
        f"{entry['reifiedName']} : {entry['binding']}" + ("" if entry["inScope"] else "  -- not in scope")
        for entry in information["entries"]
    ]
    code = "\n".join([f"Goal: {information['type']}", *(["─" * 24] if context else []), *context])
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}agda\n{code}\n{fence}"


def _type(goal: Response) -> str:
    return str(goal.get("type", "a sort"))


def _offset(starts: list[int], line: int, column: int) -> int:
    return starts[min(line, len(starts)) - 1] + column - 1


def _locate(message: Message, load: Load, mirror: Mirror, starts: list[int]) -> Diagnostic | None:
    text, body = load.document.text, mirror.with_real_paths(message.body)
    found = _LOCATION.search(message.text) or re.search(r"\(at (?P<path>.*?):\d+[,.]\d+", message.text)
    outline = outline_of(load.document)
    header = outline.header.head[1].span if outline.header else Span(0, 0)
    if found is None or not found["path"]:
        if load.stopped and message.severity == "error" and ".agda-lib" in body:
            raise FormalistError(f"Agda cannot load the project's libraries. {body}")
        return Diagnostic(header, message.severity, message.severity, "agda", body)
    if found.re is not _LOCATION:
        found = _LOCATION.search(re.sub(r"\(at (.*)\)", r"\n\1\n", message.text)) or found
    code = found.groupdict().get("error") or found.groupdict().get("warning") or message.severity
    if Path(found["path"]) != load.copy:
        if message.severity != "error":
            return None
        imports = (item for item in outline.declarations if item.kind == "import" and item.names)
        culprit = next(
            (item for item in imports if mirror.leads_to(item.names[0], Path(found["path"]))), None
        )
        where = mirror.with_real_paths(f"{found['path']}:{found['line']}")
        return Diagnostic(
            culprit.span if culprit else header, "error", "import", "agda", f"In {where}:\n{body}"
        )
    start = min(_offset(starts, int(found["line"]), int(found["column"])), len(text))
    end = _offset(
        starts, int(found["end_line"] or found["line"]), int(found["end_column"] or found["column"])
    )
    if end <= start:
        end = next((token.span.end for token in outline.tokens if token.span.start == start), start)
    return Diagnostic(Span(start, min(end, len(text))), message.severity, code, "agda", body)
