"""The messages of Agda 2.8, which cannot be run here, in the form that its users report."""

import pytest

from formalist.provers.agda.libraries import project_of
from formalist.provers.agda.mirror import Mirror
from formalist.provers.agda.reports import diagnose
from formalist.provers.agda.session import Load
from formalist.statement.source import Document


@pytest.mark.parametrize(
    ("location", "code", "text"),
    [
        ("2.5-9: error: [NotInScope]", "NotInScope", "nope"),
        ("2.1-3.4: error: [TerminationIssue]", "TerminationIssue", "x = nope\n  y"),
        ("2.5-9: warning: -W[no]UselessPrivate", "UselessPrivate", "nope"),
        ("2.5: error: [ParseError]", "ParseError", "nope"),
    ],
)
def test_a_labelled_message(tmp_path, location, code, text):
    document = Document(tmp_path / "A.agda", "module A where\nx = nope\n  y\n")
    mirror = Mirror(project_of(document, "2.8.0"), "2.8.0")
    copy, stamps = mirror.show(document)
    report = {"kind": "Error", "error": {"message": f"{copy}:{location}\nBecause."}, "warnings": []}
    [diagnostic] = diagnose(Load(document, copy, stamps, report), mirror)
    mirror.close()
    assert (diagnostic.code, diagnostic.span.of(document.text), diagnostic.message) == (
        code,
        text,
        "Because.",
    )
