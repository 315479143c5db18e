"""The ways in which the rules say no."""


class RuleError(Exception):
    """Something that the rules do not allow. `code` is stable; the message is for people."""

    code: str


class IllegalAction(RuleError):
    code = "illegal_action"


class ImpossibleCard(RuleError):
    code = "impossible_card"


class Incomplete(RuleError):
    code = "incomplete"


class Leftover(RuleError):
    code = "leftover"


class InvalidSheet(RuleError):
    code = "invalid_sheet"


class InvalidRules(InvalidSheet):
    """An unknown game, or options that no table could play by."""


class TooFewSeats(InvalidSheet):
    """Too few seats are dealt in for a round to start."""
