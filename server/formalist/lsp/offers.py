"""How offers are put to the user: each with its notes and its read-back."""

from collections.abc import Sequence

from lsprotocol import types

from formalist.actions.offers import Choice, Formalization, Offer
from formalist.lsp.editor import Editor
from formalist.model.client import Model


def title(subject: str, choice: Choice | None, offer: Offer | None = None) -> str:
    if choice and choice.count > 1:
        subject = f"reading {choice.number} of {choice.count}"
        subject += f": {_one_line(offer)}" if offer else ""
    notes = f" ({'; '.join(choice.notes)})" if choice and choice.notes else ""
    return f"Formalize {subject}{notes}"


async def choose(editor: Editor, offers: Sequence[Offer], model: Model | None) -> Offer | None:
    # The extension shows what follows the first dash on a line of its own.
    answers = [
        " — ".join(filter(None, [title(f"as {_one_line(offer)}", offer.choice, offer), offer.read_back]))
        for offer in offers
    ]
    number = await editor.ask(f"This text needs your choice before it is formalized.{cost(model)}", answers)
    return None if number is None else offers[number]


def announce(editor: Editor, offer: Offer, model: Model | None = None, where: str = "") -> None:
    says = f" It says: {offer.read_back}" if offer.read_back else ""
    editor.tell(f"{where}{offer.summary}.{says}{cost(model)}")


def decline(editor: Editor, result: Formalization, model: Model | None) -> None:
    reason = result.problems[0].message
    lead = "" if "could not formalize" in reason else "Could not formalize this. "
    editor.tell(f"{lead}{reason}{cost(model)}", types.MessageType.Warning)


def cost(model: Model | None) -> str:
    """A sentence to end a message with, if the model was asked."""
    return f" Used {model.usage}." if model and (model.usage.calls or model.usage.cached) else ""


def _one_line(offer: Offer) -> str:
    return " ".join(offer.draft.text.split()).removesuffix(" := by sorry")
