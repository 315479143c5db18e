"""Numbered pages, for a list that is not in order of id. `Search` pages those that are."""

import re
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
from msgspec import Struct

from casino.console.context import ViewContext

ROWS = 200

T = TypeVar("T")


class Slice(Struct, Generic[T]):
    """Rows `first` to `last`, from 1, of a `total`. `links` lead to other pages, by label."""

    rows: Sequence[T]
    first: int
    last: int
    total: int
    links: dict[str, str]


def slice_of(
    context: ViewContext, key: str, rows: "Sequence[T] | QuerySet[Any, T]", size: int = ROWS
) -> Slice[T]:
    """The address gives the page under `key`, so that each list on a page is turned by itself."""
    query = context.request.GET.copy()
    total = rows.count() if isinstance(rows, QuerySet) else len(rows)
    pages = max(-(-total // size), 1)
    asked = re.fullmatch("[1-9][0-9]{0,8}", query.get(key, ""))
    page = min(int(asked[0]), pages) if asked else 1
    links = {}
    for label, other in {"First": 1, "Previous": page - 1, "Next": page + 1, "Last": pages}.items():
        if 1 <= other <= pages and other != page:
            query[key] = str(other)
            links[f"{label} page"] = f"?{query.urlencode()}#{key}"
    start = (page - 1) * size
    shown = list(rows[start : start + size])
    return Slice(shown, start + 1, start + len(shown), total, links)
