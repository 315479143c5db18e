"""What the ledger refuses, and what it cannot read."""


class NoSuchStream(LookupError):
    pass


class Overdrawn(Exception):
    """Postings would take an account below zero that may not go there."""

    def __init__(self, account: str, short_by: int) -> None:
        super().__init__(f"{account} would be short by {short_by}")
        self.account = account
        self.short_by = short_by


class OutOfRange(ValueError):
    """A number is too large for every JSON reader to hold exactly."""


class KeyTrouble(Exception):
    """A key is missing, or is not the one that is needed. The message says what to do."""


class Damaged(Exception):
    """What is stored is not what was written."""


class UnreadableHead(Damaged, ValueError):
    def __init__(self, stream: str) -> None:
        super().__init__(f"the head of {stream} cannot be read")
