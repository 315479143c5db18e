"""Logging in and out, and changing one's own password."""

from typing import Any

from django import forms
from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from casino.console.actions import Action, Done, action
from casino.console.fields import Line
from casino.console.middleware import announce, home_of
from casino.console.passwords import check_password, password
from casino.core.refusals import Invalid
from casino.floor.staff.access import Actor, Right
from casino.floor.staff.logins import actor_for, set_login
from casino.floor.staff.models import Login


class LogIn(forms.Form):
    username = Line(widget=forms.TextInput({"autocomplete": "username", "autofocus": True}))
    password = password("current-password")


def log_in(request: HttpRequest) -> HttpResponse:
    """A page whose session has ended asks in a dialog, and names the `member` who had it open."""
    form = LogIn(request.POST if request.method == "POST" else None, auto_id="login-%s")
    in_dialog, wanted = "HX-Request" in request.headers, request.GET.get("next", "")
    if form.is_valid():
        request.session.clear_expired()  # nothing else would
        try:
            auth.login(request, login := check_password(request, **form.cleaned_data))
        except Invalid as refusal:
            form.add_error(None, refusal.detail)
        else:
            if in_dialog:
                return _resume(request, login)
            ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
            return redirect(wanted if ours and wanted != "/" else home_of(actor_for(login.id)))
    template = "console/parts/login_again.html" if in_dialog else "console/login.html"
    data = {"form": form, "url": request.get_full_path(), "on_the_way": wanted not in ("", "/")}
    return render(request, template, data)


def _resume(request: HttpRequest, login: Login) -> HttpResponse:
    if str(login.id) != request.GET.get("member"):
        return HttpResponseClientRefresh()  # nobody may send what another has typed
    return announce("resumed", "You are logged in again.", token=get_token(request))


@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("login")


@action("password", Right.SEE_SELF)
class ChangePassword(Action):
    """This logs you out everywhere, and you log in again with the new one."""

    present = password("current-password", label="Present password")
    password = password("new-password", label="New password")

    def clean_present(self) -> None:
        username = Login.objects.get(id=self.context.actor.id).username
        try:
            check_password(self.context.request, username, self.cleaned_data["present"])
        except Invalid as refusal:
            raise forms.ValidationError(refusal.detail) from None

    def perform(self, **given: Any) -> Done:
        actor: Actor = given["actor"]
        set_login(actor=actor, member=actor.id, password=given["password"])
        return Done(to=reverse("login"))
