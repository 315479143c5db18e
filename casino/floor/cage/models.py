from collections.abc import Iterable, Mapping

from django.db import connection, models
from django.db.models.expressions import RawSQL
from django.utils import timezone
from msgspec.structs import astuple

from casino.core.spelling import fold
from casino.floor.cage.details import Person
from ledger.database import fetch, insert
from ledger.models import Projection


class Player(Projection):
    """A player's wallet has the same id. A walk-up has only the number: no wallet or token."""

    id = models.BigIntegerField(primary_key=True)
    joined_at = models.DateTimeField()
    walk_up = models.BooleanField(default=False)


class Exclusion(Projection):
    """A bar or a self-exclusion. It holds until it is lifted, which is not before `ends_at`."""

    id = models.BigIntegerField(primary_key=True)
    player = models.BigIntegerField(db_index=True)
    kind = models.TextField()
    reason = models.TextField(null=True)
    started_at = models.DateTimeField()
    ends_at = models.DateTimeField(null=True)
    lifted_at = models.DateTimeField(null=True)

    @classmethod
    def in_force(cls, players: Iterable[int] | None = None) -> dict[int, str]:
        """The kind of each excluded player's latest exclusion.

        Every round starts by asking, and the ORM would add a tenth to the cost of its commands.
        """
        if players is None:
            return dict(cls._holding("", []))
        ids = list(players)
        marks = ", ".join(["%s"] * len(ids))
        return dict(cls._holding(f"AND player IN ({marks})", ids)) if ids else {}

    @classmethod
    def kinds_in_force(cls, player: int) -> list[str]:
        return sorted({kind for _, kind in cls._holding("AND player = %s", [player])})

    @classmethod
    def players(cls) -> RawSQL:
        """All who are excluded now, as a subquery."""
        rows, values = cls._rows_in_force()
        return RawSQL(f"SELECT player {rows}", values)

    @classmethod
    def _holding(cls, condition: str, players: list[int]) -> list[tuple[int, str]]:
        rows, values = cls._rows_in_force()
        return fetch(f"SELECT player, kind {rows} {condition} ORDER BY id", [*values, *players])

    @staticmethod
    def _rows_in_force() -> tuple[str, list[object]]:
        """A self-exclusion that was lifted by putting the clock forward holds until its end."""
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        rows = "FROM cage_exclusion WHERE (lifted_at IS NULL OR lifted_at > %s AND ends_at > %s)"
        return rows, [now, now]


class PlayerDetails(models.Model):
    """Events name people by id alone, so that these can be erased."""

    id = models.BigIntegerField(primary_key=True)
    name = models.TextField()  # empty for a walk-up who has given none
    description = models.TextField(null=True)  # by which staff know a walk-up
    card_number = models.TextField(null=True)
    birth_date = models.DateField(null=True)
    # As `casino.core.spelling` makes them, for searching and comparing.
    folded_name = models.TextField(default="")
    folded_description = models.TextField(default="")
    name_key = models.TextField(default="")
    card_key = models.TextField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["name_key"], name="details_name"),
            models.Index(fields=["birth_date"], name="details_birth"),
        ]
        constraints = [models.UniqueConstraint(fields=["card_key"], name="one_player_a_card")]

    @classmethod
    def store(cls, people: Mapping[int, Person]) -> None:
        """Call it with the cage locked."""
        fields = [*Person.__struct_fields__, "folded_name"]
        changes = ", ".join(f"{name} = excluded.{name}" for name in fields)
        insert(
            f"{cls._meta.db_table} (id, {', '.join(fields)}, folded_description)",
            [(id, *astuple(person), fold(person.name), "") for id, person in people.items()],
            f"ON CONFLICT (id) DO UPDATE SET {changes}",
        )

    @classmethod
    def person(cls, id: int) -> Person:
        """With no details, if they were erased or never given."""
        found = cls.objects.filter(id=id).values_list(*Person.__struct_fields__).first()
        return Person(*found) if found else Person.of("")


class ErasedDetails(models.Model):
    """Fingerprints of what was erased, so that an old list cannot bring the person back."""

    player = models.BigIntegerField()
    name = models.TextField()
    card_number = models.TextField(null=True)
    birth_date = models.TextField(null=True)


class LoneMove(Projection):
    """Money that a member of staff moved for a player with no second person, in any stream."""

    pk = models.CompositePrimaryKey("stream", "seq", "player")
    player = models.BigIntegerField()
    member = models.BigIntegerField()
    shift = models.IntegerField()
    at = models.DateTimeField()
    kind = models.TextField()
    amount = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["player", "member", "shift"], name="lonemove_tally")]
