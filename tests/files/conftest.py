import pytest

from tests.support.talk import Talk

from .attaching import problems


@pytest.fixture
def chat(llm, endpoint):
    return lambda **options: Talk(endpoint(**options), is_stored=False)


@pytest.fixture
def read(chat, provider):
    """The text that the model gets for a file, and the file's problem."""

    def read(attached, **options):
        (talk := chat(**options)).say("Read", attached)
        content = provider.last["messages"][0]["content"]
        text = content if isinstance(content, str) else "".join(item.get("text", "") for item in content)
        return text.removeprefix("Read").strip("\n"), problems(talk).get(attached["filename"])

    return read
