from django.conf import settings
from django.db import models


class Ticket(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tickets")
    title = models.CharField(max_length=100)
    is_closed = models.BooleanField(default=False)

    class Meta:
        ordering = ("is_closed", "id")

    def __str__(self) -> str:
        return self.title
