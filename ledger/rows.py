"""Projection rows that events have changed, held until they are written together."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar, cast

from django.apps import apps
from django.db import connection
from django.db.models import DateField, Field, JSONField

from ledger.database import Statement, execute_together, fetch, inserts, is_postgresql
from ledger.events import canonical
from ledger.models import Projection

P = TypeVar("P", bound=Projection)


class Rows:
    def __init__(self) -> None:
        self.changed: dict[tuple[type[Projection], Any], Projection] = {}

    def put(self, row: Projection) -> None:
        model = type(row)
        self.changed[model, _key_getter(model)(row)] = row

    def get(self, model: type[P], pk: Any) -> P:
        return cast(P, self.changed.get((model, pk)) or model._default_manager.get(pk=pk))

    def write(self) -> None:
        execute_together(self.upserts())
        self.changed.clear()

    def upserts(self) -> list[Statement]:
        by_model = defaultdict(list)
        for (model, _), row in self.changed.items():
            by_model[model].append(_values(row))
        statements = []
        for model, values in by_model.items():
            into, on_conflict = _upsert(model)
            statements += inserts(into, values, on_conflict)
        return statements


def projections() -> list[type[Projection]]:
    return [model for model in apps.get_models() if issubclass(model, Projection)]


@cache
def columns(model: type[Projection]) -> tuple["Field[Any, Any]", ...]:
    return tuple(model._meta.concrete_fields)


@cache
def values_getter(model: type[Projection]) -> Callable[[Projection], tuple[Any, ...]]:
    """Gives a row's values in the order of its `columns`."""
    return attrgetter(*[field.attname for field in columns(model)])


@cache
def _key_getter(model: type[Projection]) -> Callable[[Projection], Any]:
    """Gives `row.pk`, which Django is slow to put together from several columns."""
    return attrgetter(*[field.attname for field in model._meta.pk_fields])


def next_id(model: type[Projection]) -> int:
    """The caller holds the lock that guards these ids. Only a restore leaves a gap in them."""
    [(used, skipped)] = fetch(
        f'SELECT (SELECT max(id) FROM "{model._meta.db_table}"), '
        '(SELECT max("last") FROM ledger_skippedids WHERE kind = %s)',
        [model._meta.model_name],
    )
    return int(max(used or 0, skipped or 0)) + 1


def _values(row: Projection) -> list[Any]:
    """JSON is canonical, so that a rebuild writes the very text that the command did."""
    values = list(values_getter(type(row))(row))
    for index, field in _converted(type(row)):
        if not isinstance(field, JSONField):
            values[index] = field.get_db_prep_save(values[index], connection)
        elif values[index] is not None:
            values[index] = canonical(values[index])
    return values


@cache
def _converted(model: type[Projection]) -> list[tuple[int, Any]]:
    """The fields that the database does not take as they are, each with its place in a row."""
    kinds = (JSONField,) if is_postgresql() else (JSONField, DateField)
    return [(at, field) for at, field in enumerate(columns(model)) if isinstance(field, kinds)]


@cache
def _upsert(model: type[Projection]) -> tuple[str, str]:
    names = [f'"{field.column}"' for field in columns(model)]
    key = [f'"{field.column}"' for field in model._meta.pk_fields]
    changes = ", ".join(f"{name} = excluded.{name}" for name in names if name not in key)
    return (
        f'"{model._meta.db_table}" ({", ".join(names)})',
        f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {changes}",
    )
