"""The assistant's tools and its view. Like the pages, each tool reaches only the signed-in user's tickets."""

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponseBase
from pydantic_ai import Agent, RunContext
from pydantic_ai.exceptions import ToolFailed

from agentickit_pai import create_pilot_handler

from .forms import TicketForm
from .models import Ticket

agent = Agent(deps_type=User, instructions="You help the user with their support tickets. Be brief.")


@agent.tool
def list_tickets(ctx: RunContext[User]) -> list[dict]:
    """List the user's tickets."""
    return list(ctx.deps.tickets.values("id", "title", "is_closed"))


@agent.tool
def open_ticket(ctx: RunContext[User], title: str) -> str:
    """Open a new ticket."""
    form = TicketForm({"title": title}, instance=Ticket(owner=ctx.deps))
    if not form.is_valid():
        raise ToolFailed(form.errors.as_text())
    return f"Opened ticket {form.save().id}."


def find_ticket(ctx: RunContext[User], number: int) -> Ticket:
    if ticket := ctx.deps.tickets.filter(id=number).first():
        return ticket
    raise ToolFailed(f"There is no ticket {number}.")


@agent.tool(requires_approval=True, metadata={"preview": lambda ctx, number: str(find_ticket(ctx, number))})
def close_ticket(ctx: RunContext[User], number: int) -> str:
    """Close a ticket."""
    ticket = find_ticket(ctx, number)
    ticket.is_closed = True
    ticket.save()
    return "Closed."


# An anonymous user's `pk` is None, which gives a 401.
pilot = create_pilot_handler(
    agent=agent, model=settings.PILOT_MODEL, user=lambda user: user.pk, chats=settings.PILOT_CHATS
)


def chat(request: HttpRequest) -> HttpResponseBase:
    return pilot.respond(request, deps=request.user)
