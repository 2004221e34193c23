"""The editor's way to the model. It follows changes to the configuration file."""

from formalist.model.client import Endpoint, Model
from formalist.model.configuration import model_settings
from formalist.provers.protocols import Progress
from formalist.settings import ModelSettings
from formalist.statement.source import FormalistError


class Models:
    def __init__(self) -> None:
        self.chosen = ModelSettings()
        """In the editor's user settings."""
        self._endpoints: list[Endpoint] = []
        """The last is current. An earlier one may still be in use."""

    @property
    def is_configured(self) -> bool:
        """A faulty configuration counts, so that the user comes upon its error."""
        try:
            return model_settings(self.chosen) is not None
        except FormalistError:
            return True

    @property
    def while_typing(self) -> bool:
        settings = model_settings(self.chosen)
        return bool(settings and settings.while_typing)

    def for_action(self, progress: Progress) -> Model | None:
        if not (settings := model_settings(self.chosen)):
            return None
        if not self._endpoints or self._endpoints[-1].settings != settings:
            self._endpoints.append(Endpoint(settings))
        return self._endpoints[-1].model(progress)

    async def aclose(self) -> None:
        while self._endpoints:
            await self._endpoints.pop().aclose()
