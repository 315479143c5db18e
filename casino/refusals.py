"""The ways in which the floor says no. A refusal changes nothing."""


class Refusal(Exception):
    """`code` is stable, `detail` says what would be right, and `field` is the input at fault."""

    status = 400

    def __init__(self, code: str, detail: str, *, field: str | None = None) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.field = field


class Invalid(Refusal):
    """The request is wrong in itself, whatever the state of the floor."""


class Forbidden(Refusal):
    status = 403

    def __init__(self, detail: str) -> None:
        super().__init__("forbidden", detail)


class NotFound(Refusal):
    status = 404

    def __init__(self, what: str, which: object, *, field: str | None = None) -> None:
        super().__init__("not_found", f"There is no {what} {which}.", field=field)


class Conflict(Refusal):
    """The request cannot be met as things stand."""

    status = 409


class TooLarge(Refusal):
    status = 413


class Unplayable(Refusal):
    """The rules of the game do not allow it."""

    status = 422
