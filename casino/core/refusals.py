"""The ways in which the floor says no. A refusal changes nothing, but may go on record."""

from casino.core.terms import Terms
from games.errors import InvalidRules, RuleError, TooFewSeats
from ledger.errors import Damaged, NoSuchStream, OutOfRange, Overdrawn


class Refusal(Exception):
    """`code` is stable, `detail` says what would be right, and `field` is the input at fault.

    Amounts, moments and ids are given as `values`, so that each caller hears them in its own terms.
    """

    status = 400

    def __init__(self, code: str, message: str, *values: object, field: str | None = None) -> None:
        self.code = code
        self.field = field
        self._message, self._values = message, values
        self.detail = self.told(Terms())
        super().__init__(self.detail)

    def told(self, terms: Terms) -> str:
        return terms.say(self._message, *self._values)


class Invalid(Refusal):
    """The request is wrong in itself, whatever the state of the floor."""


class Forbidden(Refusal):
    status = 403

    def __init__(self, message: str, *values: object) -> None:
        super().__init__("forbidden", message, *values)


class NeedsCountersign(Refusal):
    """The same request may be sent again with a second person, so this reply is never kept."""

    status = 403
    CODE = "needs_countersign"

    def __init__(self, message: str, *values: object) -> None:
        super().__init__(self.CODE, message, *values)


class LacksRight(Forbidden):
    """The caller's role may not do this at all, however things stand."""


class NotFound(Refusal):
    status = 404

    def __init__(self, what: str, which: object, *, field: str | None = None) -> None:
        super().__init__("not_found", "There is no {} {}.", what, which, field=field)


class Conflict(Refusal):
    """The request cannot be met as things stand."""

    status = 409


class TooLarge(Refusal):
    status = 413


class TooMany(Refusal):
    status = 429


class Unplayable(Refusal):
    """The rules of the game do not allow it."""

    status = 422


class Recorded(Unplayable):
    """It is raised once its command has recorded the try, and that record is not rolled back."""


REFUSED = (Refusal, RuleError, Overdrawn, OutOfRange, NoSuchStream)


def refusal_for(error: Exception) -> Refusal:
    """One of `REFUSED` or damage, from any layer, as the caller should hear it."""
    match error:
        case Refusal():
            return error
        case InvalidRules():
            return Invalid("invalid_rules", str(error), field="rules")
        case TooFewSeats():
            return Conflict("too_few_seats", *message_of(error))
        case RuleError():
            return Unplayable(error.code, *message_of(error))
        case Overdrawn():
            account = error.account.partition(":")[0]
            return Conflict(
                "insufficient_funds", "The {} is {:amount} short.", account, error.short_by
            )
        case Damaged():
            return Conflict("damaged", "The ledger is damaged: {}. Audit it.", error)
        case NoSuchStream():
            kind, _, number = str(error).partition("-")
            return NotFound(kind, number)
    return Conflict("too_large", "That would take an account past the most that it can hold.")


def message_of(error: RuleError) -> tuple[str, *tuple[int, ...]]:
    """The engine's message and its amounts, as a refusal takes them."""
    return error.told(lambda _: "{:amount}"), *error.amounts
