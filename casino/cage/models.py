from django.db import models

from ledger.models import Projection


class Player(Projection):
    """A player's wallet has the same id."""

    id = models.BigIntegerField(primary_key=True)
    joined_at = models.DateTimeField()


class PlayerDetails(models.Model):
    """Events name people by id alone, so that these can be erased."""

    id = models.BigIntegerField(primary_key=True)
    name = models.TextField()
