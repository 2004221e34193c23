"""Steps 2 and 3 with a model: what the environment has, and what the rest needs (the paper's Algorithm 1)."""

from collections.abc import Sequence

from formalist.model.messages import BadReply
from formalist.provers.protocols import Known, Place
from formalist.reasoning.learning.advisor import Advisor
from formalist.reasoning.learning.concepts import Glossary
from formalist.reasoning.learning.notions import Notion
from formalist.reasoning.learning.replies import Analyses, Analysis
from formalist.reasoning.translation.agreement import all_of

_BATCH, _MOST_OTHERS = 25, 200
_MOST_WAVES = 4
"""A model could go on for ever finding what the helpers need."""
_DIRECT = Analysis(status="direct")


async def analyse(advisor: Advisor, place: Place, glossary: Glossary, notions: Sequence[Notion]) -> None:
    """The queue is worked off in waves, each of which is asked about side by side."""
    for _ in range(_MOST_WAVES):
        answers = {each: await advisor.memory.recall(each.subject, Analysis) for each in notions}
        new = [each for each in notions if answers[each] is None]
        batches = [new[start : start + _BATCH] for start in range(0, len(new), _BATCH)]
        for asked in await all_of([_asked(advisor, place, glossary, batch) for batch in batches]):
            answers |= asked
        count = len(glossary.notions)
        for notion, answer in answers.items():
            await _apply(notion, answer or _DIRECT, place, glossary)
        notions = glossary.notions[count:]


async def _asked(
    advisor: Advisor, place: Place, glossary: Glossary, batch: list[Notion]
) -> dict[Notion, Analysis]:
    others = [each.word for each in glossary.notions[: _MOST_OTHERS + _BATCH] if each not in batch]
    listed = [{"word": each.word, "says": each.says, "stated": each.is_stated} for each in batch]
    context = await advisor.briefing(place, [each.word for each in batch])
    try:
        reply = await advisor.ask("learn-graph", Analyses, place=context, notions=listed, others=others)
    except BadReply:
        reply = Analyses(analyses={})  # Each is then tried as it is, and fails by itself if it must.
    answers = {notion: reply.analyses.get(number, _DIRECT) for number, notion in enumerate(batch, 1)}
    for notion, answer in answers.items():
        await advisor.memory.keep(notion.subject, answer)
    return answers


async def _apply(notion: Notion, answer: Analysis, place: Place, glossary: Glossary) -> None:
    """What the corpus defines is never dropped on a model's word, and nothing is for a made-up name."""
    other = glossary.get(answer.name)
    if answer.status == "impossible":
        notion.obstacle, notion.is_closed = ("impossible", answer.reason or "the model sees no way"), True
    elif answer.status == "exists" and not notion.is_stated and await _exists(answer.name, place):
        notion.settle("known", answer.name, "the model finds it in the environment")
    elif answer.status == "duplicate" and not notion.is_stated and other and other is not notion:
        if not other.repeats:
            notion.repeats, notion.needs = other, [other]
            other.cited |= notion.cited
    else:
        helpers = [glossary.add(helper, notion.passage) for helper in answer.helpers]
        needs = [*notion.needs, *helpers, *filter(None, map(glossary.get, answer.needs))]
        notion.needs = [need for need in dict.fromkeys(needs) if need is not notion]


async def _exists(name: str, place: Place) -> bool:
    return bool(name) and await place.catalog.describe([Known(name, "")]) != [None]
