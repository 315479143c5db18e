"""What each event of a table's stream does to its state and its rows."""

from casino.floor.tables.projections import round, table
from casino.floor.tables.projections.table import TableStream, row_id

__all__ = ["TableStream", "round", "row_id", "table"]
