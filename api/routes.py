"""How a path is tied to an endpoint."""

from django.urls import URLPattern, path, register_converter
from django.urls.converters import IntConverter

from api.endpoint import Endpoint

MAX_ID = 10**15 - 1


class IdConverter(IntConverter):
    regex = "[0-9]{1,15}"  # anything longer is no id of ours, on either database


register_converter(IdConverter, "id")


def route(pattern: str, endpoint: type[Endpoint]) -> URLPattern:
    return path(f"v1/{pattern}", endpoint.as_view())
