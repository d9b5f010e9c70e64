from django.conf import settings
from django.db import models


class Tag(models.Model):
    name = models.CharField(max_length=30, unique=True)

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Ticket(models.Model):
    class Priority(models.IntegerChoices):
        LOW = 1
        NORMAL = 2
        HIGH = 3

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tickets")
    title = models.CharField(max_length=100)
    is_closed = models.BooleanField(default=False)
    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    priority = models.IntegerField(choices=Priority, default=Priority.NORMAL)
    due = models.DateField(null=True, blank=True)
    tags = models.ManyToManyField(Tag, blank=True)

    class Meta:
        ordering = ("is_closed", "id")

    def __str__(self) -> str:
        return self.title


class Note(models.Model):
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="notes")
    text = models.CharField(max_length=200)
    minutes = models.PositiveIntegerField("minutes spent", null=True, blank=True)

    def __str__(self) -> str:
        return self.text
