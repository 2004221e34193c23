"""How much outputs look like their references, and the SMAD score that weighs this with syntax errors."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from formalist.lab.extras import needs_extra

with needs_extra("lab"):
    from rouge_score.rouge_scorer import RougeScorer
    from sacrebleu import BLEU

_ROUGES = ("rouge1", "rouge2", "rougeL")


@dataclass(frozen=True, slots=True)
class Overlap:
    """Means over the sentences, from 0 to 100."""

    bleu: float
    rouge_1: float
    rouge_2: float
    rouge_l: float

    def smad_score(self, syntax_errors: float) -> float:
        """`syntax_errors` is a percentage."""
        rouge = self.rouge_1 + self.rouge_2 + self.rouge_l
        return 0.35 * (100 - syntax_errors) + 0.35 * self.bleu + 0.1 * rouge


def overlap(pairs: Sequence[tuple[str, str]]) -> Overlap:
    """Of at least one output with its reference."""
    bleu, rouge = BLEU(effective_order=True), RougeScorer(_ROUGES)
    rouges = [rouge.score(reference, output) for output, reference in pairs]
    return Overlap(
        fmean(bleu.sentence_score(output, [reference]).score for output, reference in pairs),
        *(100 * fmean(scores[name].fmeasure for scores in rouges) for name in _ROUGES),
    )
