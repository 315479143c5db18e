"""Streams of hash-chained events, with their secrets and postings. It knows nothing of cards."""
