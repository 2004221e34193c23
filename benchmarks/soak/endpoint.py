"""A script for the loopback endpoint, which fails at random in each way that real ones do."""

from collections import Counter
from random import Random

from tests.model.endpoint import Body, Events, Failure, Received, Stall, delta
from tests.model.transcripts import answering


class _HangUp:
    def send(self, handler: object) -> None:
        """The connection closes without a status line."""


FAULTS = {
    "500": lambda: Failure(500),
    "429": lambda: Failure(429),
    "garbage": lambda: Body("<html>\0\ufffd</html>"),
    "odd events": lambda: Events([[1], {"choices": 7}, None]),
    "nonsense": lambda: '{"clauses": [[["😀"',
    "cut": lambda: Events([delta(content='{"na')], done=False),
    "hang-up": _HangUp,
    "stall": Stall,
}


class Flaky:
    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self.served: Counter[str] = Counter()

    def __call__(self, request: Received) -> object:
        kind = self._random.choice([*FAULTS, *["reply"] * len(FAULTS)])
        self.served[kind] += 1
        if kind in FAULTS:
            return FAULTS[kind]()
        try:
            return answering("n ≤ 2 * n")(request)
        except IndexError:  # The prompt is about something else.
            return "```lean4\ntheorem goal : True := by\n  exact ⟨1009, 1013, by decide⟩\n```"
