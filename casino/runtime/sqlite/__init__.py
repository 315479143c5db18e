"""The database backend for SQLite: the one that Django has, made to get over read-only files."""
