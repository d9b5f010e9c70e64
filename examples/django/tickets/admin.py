"""An ordinary admin. It knows nothing of the assistant, which works it through the screen."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from .models import Note, Tag, Ticket


class NoteInline(admin.TabularInline):
    model = Note
    extra = 1


@admin.register(Ticket)
class TicketAdmin(admin.ModelAdmin):
    list_display = ("title", "owner", "assignee", "priority", "due", "is_closed")
    list_filter = ("is_closed", "priority", "tags")
    search_fields = ("title", "owner__username")
    autocomplete_fields = ("owner", "assignee")
    fields = ("title", "owner", "assignee", "priority", "due", "is_closed", "tags")
    filter_horizontal = ("tags",)
    inlines = (NoteInline,)
    actions = ("close",)

    @admin.action(description="Close selected tickets", permissions=["change"])
    def close(self, request: HttpRequest, tickets: QuerySet[Ticket]) -> None:
        self.message_user(request, f"Tickets closed: {tickets.update(is_closed=True)}.")


admin.site.register(Tag)
