from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from .forms import TicketForm
from .models import Ticket


@login_required
def ticket_list(request: HttpRequest) -> HttpResponse:
    form = TicketForm(request.POST or None, instance=Ticket(owner=request.user))
    if form.is_valid():
        form.save()
        return redirect("tickets")
    return render(request, "tickets/list.html", {"form": form, "tickets": request.user.tickets.all()})


@login_required
def ticket_detail(request: HttpRequest, number: int) -> HttpResponse:
    ticket = get_object_or_404(request.user.tickets, id=number)
    if request.method == "POST":
        ticket.is_closed = request.POST.get("status") == "closed"
        ticket.save()
        return redirect("ticket", number)
    return render(request, "tickets/detail.html", {"ticket": ticket})
