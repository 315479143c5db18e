from django.db import models


class Claim(models.Model):
    """A request or its reply may hold a card or a token, so neither is kept in the clear."""

    key = models.UUIDField(primary_key=True)  # 128 bits of a keyed hash of the caller and their key
    fingerprint = models.UUIDField()  # and of one of the request
    reply = models.TextField()  # encrypted
    expires = models.BigIntegerField(db_index=True)  # seconds since 1970


class Sweep(models.Model):
    """One row: the claims that expired before `until` have been deleted."""

    id = models.IntegerField(primary_key=True)
    until = models.BigIntegerField()  # seconds since 1970
