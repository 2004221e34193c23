import pytest

from tests.model.endpoint import ScriptedEndpoint


@pytest.fixture
def server():
    with ScriptedEndpoint('{"answer": 1}') as scripted:
        yield scripted
