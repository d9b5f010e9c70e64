"""A run can outlast its user's token."""

from pydantic_ai import Agent, FunctionToolset, ToolFailed

from agentickit_pai.errors import Failure
from tests.support.providers import Call
from tests.support.wire import frames

from .asking import marks_of


class Api(FunctionToolset):
    """It fails the call that is refused, and then ends the run."""

    def __init__(self):
        super().__init__()
        self.is_expired, self.was_refused, self.attempts = True, False, 0
        self.add_function(self.delete, requires_approval=True)

    def delete(self):
        self.attempts += 1
        if self.is_expired:
            self.was_refused = True
            raise ToolFailed("The token has expired.")
        return "Deleted."

    async def get_tools(self, ctx):
        if self.was_refused:
            self.was_refused = False
            raise Failure(401, "auth", "Sign in again.")
        return await super().get_tools(ctx)


def test_the_stream_gives_the_status_and_the_turn_goes_on_after_a_new_sign_in(asked):
    api = Api()
    chat = asked(Agent(toolsets=[api]), Call("delete"), Call("delete"))
    approved = chat.decide().copy()

    *_, details, error = frames(chat.post())

    assert (details["data"], error["errorText"]) == ({"code": "auth", "status": 401}, "Sign in again.")
    assert marks_of(chat.kept[0]) == {"outcome": "failed", "reason": "The token has expired."}
    if chat.is_stored:
        assert chat.op("get").json()["errorDetails"] == details["data"]

    api.is_expired = False
    retried = approved if chat.is_stored else chat
    retried.post()
    assert ([call["state"] for call in retried.calls], api.attempts) == (["output-error", "approval-requested"], 1)
    retried.decide(1).post()
    assert retried.kept[1]["output"] == "Deleted."
