"""The formal languages of a corpus."""

from typing import Literal

from formalist.lab.records import Formal
from formalist.provers.agda.export import AgdaExporter
from formalist.provers.dedukti.printer import DeduktiExporter
from formalist.provers.exporting import Dialect, Exporter
from formalist.provers.lean.export import LeanExporter
from formalist.provers.rocq.printer import RocqExporter

Checked = Literal["lean", "agda"]
"""Those whose provers Formalist runs."""

DIALECTS: dict[Checked, Dialect] = {"lean": LeanExporter(), "agda": AgdaExporter()}


def exporters(mathlib: bool = False) -> dict[Formal, Exporter]:
    """With `mathlib`, Lean has Mathlib's spellings also where core Lean's would do."""
    return {
        "agda": DIALECTS["agda"],
        "lean": LeanExporter(mathlib),
        "rocq": RocqExporter(),
        "dedukti": DeduktiExporter(),
    }
