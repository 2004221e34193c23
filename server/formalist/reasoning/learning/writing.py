"""Step 4 with a model: one notion's definitions, checked and repaired."""

from formalist.model.messages import BadReply
from formalist.provers.protocols import Place
from formalist.reasoning.learning.advisor import Advisor
from formalist.reasoning.learning.library import Library, Rejected
from formalist.reasoning.learning.notions import Notion
from formalist.reasoning.learning.replies import Definitions
from formalist.reasoning.translation.translator import MOST_REPAIR_ROUNDS
from formalist.statement.definitions import NewDefinition

_LONGEST_MESSAGE = 1500


async def written(
    advisor: Advisor, library: Library, place: Place, notion: Notion, example: str
) -> Definitions | BadReply:
    """The model's last answer, which may still fail, or what made it unusable."""
    if remembered := await advisor.memory.recall(notion.subject, Definitions):
        return remembered
    needs = [entry for need in notion.needs for entry in need.entries]
    values = {
        "place": await advisor.briefing(place, [notion.word, notion.says]),
        "notion": {"says": notion.says, "stated": notion.is_stated, "example": example},
        "done": [entry.name for entry in notion.entries],
        "needs": [
            {"word": each.word, "name": each.name, "source": _source(library, each.name)} for each in needs
        ],
    }
    reply, error = Definitions(), ""
    for _ in range(1 + MOST_REPAIR_ROUNDS):
        earlier = reply.model_dump_json(exclude_defaults=True)
        try:
            reply = await advisor.ask("learn-define", Definitions, earlier=earlier, error=error, **values)
        except BadReply as fault:
            return fault
        error = await _error(library, reply, notion)
        if not error or earlier == reply.model_dump_json(exclude_defaults=True):
            break
    await advisor.memory.keep(notion.subject, reply)
    return reply


def definitions_of(reply: Definitions, notion: Notion) -> list[NewDefinition]:
    """The last has the corpus's own words for its documentation, if there are any."""
    helpers, last = reply.definitions[:-1], reply.definitions[-1:]
    prose = notion.says if notion.is_stated else ""
    return [*(each.definition() for each in helpers), *(each.definition(prose) for each in last)]


async def _error(library: Library, reply: Definitions, notion: Notion) -> str:
    if not reply.definitions:
        return "" if reply.missing else "It has no definition."
    try:
        await library.plus_all(definitions_of(reply, notion))
    except Rejected as error:
        return str(error)[:_LONGEST_MESSAGE]
    return ""


def _source(library: Library, name: str) -> str:
    return library.written[name].text if name in library.written else ""
