"""The database backend for PostgreSQL: Django's own, with what a floor needs of a connection."""
