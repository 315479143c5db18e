from django.db import models

from ledger.models import Projection


class Alert(Projection):
    """What it says is the secret of event `raised_seq`, and any note is that of `seq`."""

    id = models.BigIntegerField(primary_key=True)
    raised_seq = models.BigIntegerField()
    shift = models.IntegerField()
    raised_at = models.DateTimeField()
    closed_by = models.BigIntegerField(null=True)
    closed_at = models.DateTimeField(null=True)


class Progress(models.Model):
    """How far the job has scored one table: the ids of its last round and adjustment."""

    table = models.BigIntegerField(primary_key=True)
    round = models.BigIntegerField()
    adjustment = models.BigIntegerField()
    seq = models.BigIntegerField(default=0)  # of its stream, when nothing was left to score


class Memo(models.Model):
    """What the job remembers of one subject, shoe or player. Only a score has a `shift`."""

    key = models.TextField(primary_key=True)
    shift = models.IntegerField(null=True, db_index=True)
    state = models.TextField()
