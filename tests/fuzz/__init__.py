"""Schemathesis, over the whole schema, against a real server."""
