from django.db import models
from django.db.models import Q

from ledger.models import Projection


class Table(Projection):
    """Enough to list tables and to find work for jobs. The rest is in the stream's state."""

    id = models.BigIntegerField(primary_key=True)
    name = models.TextField()
    game = models.TextField()
    status = models.TextField()
    retired = models.BooleanField(default=False)
    dealer = models.BigIntegerField(null=True)
    shift = models.IntegerField()
    needs_count = models.BooleanField()
    needs_shoe = models.BooleanField()
    deadline = models.DateTimeField(null=True)
    next_round_at = models.DateTimeField(null=True)
    timed_at = models.DateTimeField(null=True, db_index=True)  # when either of those was set

    class Meta(Projection.Meta):
        # Jobs ask for what is due several times a second, and must not read every table.
        indexes = [
            *Projection.Meta.indexes,
            models.Index(fields=["status", "shift"], name="table_shift"),
            models.Index(fields=["id"], condition=Q(needs_shoe=True), name="table_needs_shoe"),
            models.Index(
                fields=["deadline"], condition=Q(deadline__isnull=False), name="table_deadline"
            ),
            models.Index(
                fields=["next_round_at"],
                condition=Q(next_round_at__isnull=False),
                name="table_next_round",
            ),
        ]


class Part(Projection):
    """A table's part of a shift. A ruling on a closed table makes one with no opener or closer."""

    id = models.BigIntegerField(primary_key=True)
    table = models.BigIntegerField()
    shift = models.IntegerField(db_index=True)
    opener = models.BigIntegerField(null=True)
    closer = models.BigIntegerField(null=True)
    drop = models.BigIntegerField(null=True)
    over_short = models.BigIntegerField(default=0)
    counted = models.BooleanField(default=False)
    counted_drop = models.BooleanField(default=False)
    first_seq = models.BigIntegerField()
    last_seq = models.BigIntegerField(null=True)
    opened_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)


class Round(Projection):
    """Its events run from `first_seq` to, once it has ended, `seq`."""

    id = models.BigIntegerField(primary_key=True)
    table = models.BigIntegerField()
    game = models.TextField()
    game_version = models.IntegerField(default=1)
    shift = models.IntegerField()
    dealer = models.BigIntegerField()
    shoe = models.BigIntegerField()
    gaps = models.JSONField(default=list)  # among its events, which a reader can skip
    shoe_seq = models.BigIntegerField()  # of its shoe's first event
    first_seq = models.BigIntegerField()
    status = models.TextField()
    corrected = models.BooleanField()
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    wagered = models.BigIntegerField()
    stakes = models.JSONField()  # what was wagered, by spot
    house_win = models.BigIntegerField()  # commission and collection included
    collection = models.BigIntegerField(default=0)
    winners = models.TextField()  # of each coup, with spaces between

    class Meta(Projection.Meta):
        indexes = [
            *Projection.Meta.indexes,
            models.Index(fields=["shift"], name="round_shift"),
            models.Index(fields=["started_at"], name="round_started"),
        ]


class RoundSeat(Projection):
    """A seat that was dealt in to a round that has ended, or that it gave a bank back to."""

    pk = models.CompositePrimaryKey("round", "seat")
    round = models.BigIntegerField()
    seat = models.IntegerField()
    player = models.BigIntegerField()
    game_version = models.IntegerField(default=1)
    shift = models.IntegerField()
    wagered = models.BigIntegerField()
    stakes = models.JSONField()  # what was wagered, by spot
    net = models.BigIntegerField()
    further = models.BooleanField(default=False)  # its player has a stake at a lower seat

    class Meta(Projection.Meta):
        indexes = [
            *Projection.Meta.indexes,
            models.Index(fields=["player", "shift"], name="roundseat_player"),
        ]
