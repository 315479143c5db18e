from functools import cache
from typing import Any

from django.db import models
from django.db.models.base import ModelState


class StoredEvent(models.Model):
    """The truth. The database itself refuses to change a row: see `ledger.guards`."""

    pk = models.CompositePrimaryKey("stream", "seq")
    stream = models.TextField()
    seq = models.BigIntegerField()
    text = models.TextField()  # not jsonb, which would respell the bytes that were hashed
    hash = models.TextField()
    encrypted = models.TextField(null=True)

    class Meta:
        db_table = "ledger_event"


class Head(models.Model):
    """Where a stream's events have led. It is the row that a command locks, and all it reads."""

    stream = models.TextField(primary_key=True)
    seq = models.BigIntegerField()
    hash = models.TextField()
    shift = models.IntegerField()
    balances = models.TextField()
    state = models.TextField()


class Wallet(models.Model):
    """The only kind of account that crosses streams."""

    id = models.BigIntegerField(primary_key=True)
    balance = models.BigIntegerField()
    entries = models.BigIntegerField()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(balance__gte=0), name="wallet_not_overdrawn")
        ]


class Projection(models.Model):
    """A row that one stream's events make, and that only `Stream.put` and `Stream.change` write.

    It names the event that last wrote it. That lets an audit check every projection in the same
    way, in constant memory, while play goes on.
    """

    stream = models.TextField()
    seq = models.BigIntegerField()

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["stream", "seq"], name="%(class)s_origin")]

    def __init__(self, /, *stored: Any, **fields: Any) -> None:
        """Django's own way of making a row would be a tenth of all that an audit does."""
        blank = _blank_row(type(self))
        values = blank | fields
        if stored or len(values) > len(blank):
            super().__init__(*stored, **fields)
        else:
            values["_state"] = ModelState()
            self.__dict__ = values


@cache
def _blank_row(model: type[Projection]) -> dict[str, Any]:
    return {field.attname: field.get_default() for field in model._meta.concrete_fields}


class WalletEntry(Projection):
    pk = models.CompositePrimaryKey("wallet", "number")
    wallet = models.BigIntegerField()
    number = models.BigIntegerField()
    amount = models.BigIntegerField()  # negative when it leaves the wallet
    other_account = models.TextField()
    type = models.TextField()
    shift = models.IntegerField()
    at = models.DateTimeField()


class SkippedIds(Projection):
    """Ids of one kind of row that are never given, since a restore may have lost their owners."""

    pk = models.CompositePrimaryKey("kind", "last")
    kind = models.TextField()  # the model's name
    first = models.BigIntegerField()
    last = models.BigIntegerField()
