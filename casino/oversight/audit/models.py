from django.db import models

from ledger.models import Projection


class RecordedFinding(Projection):
    """`shift` is the one in which it went on record, so a closed shift's report stays as it was.

    `event_stream` and `event_seq` say where the fault is.
    """

    id = models.BigIntegerField(primary_key=True)
    key = models.TextField(unique=True)  # the same for the same fault, however often it is found
    shift = models.IntegerField()
    at = models.DateTimeField()
    kind = models.TextField()
    event_stream = models.TextField(null=True)
    event_seq = models.BigIntegerField(null=True)
    table = models.BigIntegerField(null=True)
    round = models.BigIntegerField(null=True)
    expected = models.TextField()
    found = models.TextField()
    detail = models.TextField()

    class Meta(Projection.Meta):
        indexes = [*Projection.Meta.indexes, models.Index(fields=["shift"], name="finding_shift")]


class Cursor(models.Model):
    """How far the job has audited one subject. Losing it only makes the job start again."""

    subject = models.TextField(primary_key=True)
    signed = models.TextField()  # a `Reached`
    head = models.TextField(default="")  # as the audit reckoned it, in JSON
