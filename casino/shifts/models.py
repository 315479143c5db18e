from django.db import models

from ledger.models import Projection


class Shift(Projection):
    id = models.BigIntegerField(primary_key=True)
    opened_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
