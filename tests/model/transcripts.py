"""Model-written replies for a claim about one natural number n, whatever its words."""

import re


def answering(translation):
    def step(request):
        claim = re.findall(r"Doubling[^.\n]*\.", request.prompt)[0]
        variable = {
            "role": "variable",
            "names": ["n"],
            "says": "a natural number",
            "quote": "natural number n",
        }
        conclusion = {"role": "conclusion", "says": "doubling never shrinks n", "quote": claim}
        # One object that fits both prompts.
        return {
            "name": "doubling",
            "clauses": [variable, conclusion],
            "translations": {"1": "Nat", "2": translation},
        }

    return step
