"""An action is a form in front of a service. However often it is sent, it is done once.

The class gives the title, its docstring explains it, and the ids in its path and its fields are the
service's arguments.
"""

import secrets
from collections.abc import Callable
from functools import cached_property, partial
from inspect import cleandoc
from typing import Any, ClassVar, TypeVar

import msgspec
from django import forms
from django.http import HttpResponse, QueryDict
from django.urls import reverse
from django.utils.text import camel_case_to_spaces
from django_htmx.http import HttpResponseClientRedirect
from msgspec import Struct

from casino.console.context import ViewContext, money
from casino.console.fields import Line, Money
from casino.console.forms import Form
from casino.console.middleware import announce
from casino.console.pages import RIGHTS, route
from casino.console.passwords import check_password, password
from casino.core.refusals import Conflict, Invalid, NeedsCountersign, Refusal, refusal_for
from casino.floor.staff.access import Actor, Right
from casino.floor.staff.countersign import countersigned
from casino.floor.staff.logins import actor_for
from casino.runtime.idempotency.once import Reply, once

SECOND = "second_username"
UNCONFIRMED = "unconfirmed"


class SecondPerson(forms.Form):
    """A dialog asks for this once its action has turned out to need it."""

    second_username = Line(
        label="Their username", widget=forms.TextInput({"autocomplete": "off", "autofocus": True})
    )
    second_password = password("new-password", label="Their password")  # so that none is filled in


class Done(Struct):
    """What to say, and then a page to go `to` or credentials to show."""

    said: str = ""
    to: str | None = None
    credentials: dict[str, str] = {}


class Action(Form):
    route: ClassVar[str]
    service: ClassVar[Callable[..., Any]]
    # If it is too long for one transaction: the service that is done once, before `perform`.
    first: ClassVar[Callable[..., Any] | None] = None
    template = "parts/dialog"
    done = ""  # may name its fields and ids, in braces
    at_once = False  # its button does it, with no dialog
    grave = False  # it cannot be undone
    wide = False  # it has fields enough for two columns

    def __init__(
        self, context: ViewContext, ids: dict[str, Any], data: QueryDict | None = None
    ) -> None:
        self.ids = ids
        self.url = reverse(self.route, kwargs=ids)
        self.id = "do" + self.url.replace("/", "-")
        self.key = secrets.token_urlsafe(16)  # a refusal is kept too, so each drawing has its own
        self.question = ""  # that it asks before it is done
        super().__init__(context, data, auto_id=f"{self.id}-%s")
        self.second = SecondPerson(data, auto_id=self.auto_id) if data and SECOND in data else None

    @property
    def title(self) -> str:
        return self.route.replace("-", " ").capitalize()

    @property
    def about(self) -> str:
        named = [self.context.name(kind, id) for kind, id in self.ids.items() if type(id) is int]
        return ", ".join(named)

    @cached_property
    def explanation(self) -> str:
        return cleandoc(self.__doc__ or "")

    @property
    def notice(self) -> str:
        """How things stand, if that should be known before the fields are filled in."""
        return ""

    def confirmation(self, **given: Any) -> str | None:
        """What the action is about to do, if that must be seen and agreed to first."""
        return None

    def perform(self, **given: Any) -> Done | None:
        """`given` is the actor, the ids in the path and the fields."""
        type(self).service(**given)
        return None

    def run(self, actor: Actor) -> Done:
        given = self.ids | self.cleaned_data
        question = self.confirmation(actor=actor, **given)
        if question and question.split() != self.question.split():  # a browser changes line ends
            raise Conflict(UNCONFIRMED, "{}", question)
        amounts = {
            name: money(given[name])
            for name, field in self.fields.items()
            if isinstance(field, Money) and isinstance(given[name], int)
        }
        done = self.perform(actor=actor, **given)
        return done or Done(self.done.format_map(given | amounts))


A = TypeVar("A", bound=Action)

ACTIONS: dict[str, type[Action]] = {}


def action(
    pattern: str, right: Right, service: Callable[..., Any] | None = None
) -> Callable[[type[A]], type[A]]:
    """With no `service`, the class has a `perform` of its own."""

    def decorate(kind: type[A]) -> type[A]:
        def answer(context: ViewContext, **ids: Any) -> HttpResponse:
            if context.request.method == "POST":
                return _submit(kind(context, ids, context.request.POST))
            return context.render(kind.template, {"form": kind(context, ids)})

        kind.route = camel_case_to_spaces(kind.__name__).replace(" ", "-")
        if service:
            kind.service = service
        ACTIONS[kind.route] = kind
        route(kind.route, pattern, right, answer, ("GET", "POST"))
        return kind

    return decorate


def _submit(form: Action) -> HttpResponse:
    context = form.context
    form.question = form.data.get("agreed", "")
    if form.is_valid() and (actor := _signed_by(form)):
        reply = _run_once(form, actor)
        if reply.status == 200:
            return _finish(context, msgspec.json.decode(reply.body, type=Done))
        code, detail, field = msgspec.json.decode(reply.body)
        if form.at_once:
            return announce("refused", detail)
        if code == UNCONFIRMED:
            form.question = detail
        else:
            form.blame(code, detail, field)
        if code == NeedsCountersign.CODE and form.second is None:
            form.second = SecondPerson(auto_id=form.auto_id)
    return context.render(form.template, {"form": form})


def _signed_by(form: Action) -> Actor | None:
    """Checked before the action's transaction, which would take a failure's count back with it."""
    actor, second = form.context.actor, form.second
    if second is None or not any(form.data.get(name) for name in second.fields):
        form.second = second and SecondPerson(auto_id=form.auto_id)
        return actor
    if second.is_valid():
        with form.taking_blame():
            login = check_password(form.context.request, *second.cleaned_data.values())
            return countersigned(actor, actor_for(login.id), RIGHTS[form.route])
    return None


def _run_once(form: Action, actor: Actor) -> Reply:
    sent = form.context.request.POST.copy()
    for name in SecondPerson.base_fields:
        sent.pop(name, None)  # as in the API, the second person is no part of the request
    if not (key := sent.get("key")):
        raise Invalid("invalid_field", "This form has no key. Load the page again.")

    def perform() -> Reply:
        return Reply(200, msgspec.json.encode(form.run(actor)))

    first = type(form).first
    try:
        return once(
            caller=actor.ref,
            key=key,
            request=f"{form.url}\n{sent.urlencode()}".encode(),
            perform=partial(first, actor=actor, **form.ids) if first else perform,
            refuse=partial(_refused, form),
            finish=perform if first else None,
        )
    except Refusal:  # the key was used with other values
        raise Conflict("sent", "This form was sent before. See what it did first.") from None


def _refused(form: Action, error: Exception) -> Reply:
    refusal = refusal_for(error)
    told = [refusal.code, refusal.told(form.terms), refusal.field]
    return Reply(refusal.status, msgspec.json.encode(told))


def _finish(context: ViewContext, done: Done) -> HttpResponse:
    if done.credentials:
        return context.render("parts/credentials", {"done": done})
    return HttpResponseClientRedirect(done.to) if done.to else announce("done", done.said)
