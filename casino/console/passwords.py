"""Asking for a password, and checking it: to log in, and to countersign."""

from datetime import timedelta
from typing import Any

from axes.models import AccessAttempt
from django import forms
from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone

from casino.console.fields import Line
from casino.core.refusals import Invalid
from casino.floor.staff.logins import actor_for, normal_username
from casino.floor.staff.models import Login


def password(purpose: str, **more: Any) -> Line:
    return Line(strip=False, widget=forms.PasswordInput({"autocomplete": purpose}), **more)


def check_password(request: HttpRequest, username: str, password: str) -> Login:
    _cut_short_what_is_dated_ahead()
    login = auth.authenticate(request, username=normal_username(username), password=password)
    if isinstance(login, Login) and actor_for(login.id):
        return login
    if getattr(request, "axes_locked_out", False):
        minutes = settings.AXES_COOLOFF_TIME.seconds // 60
        detail = f"Too many failures. Wait {minutes} minutes, or ask a manager for a new password."
        raise Invalid("locked_out", detail)
    raise Invalid("wrong_login", "The username or the password is wrong.")


def _cut_short_what_is_dated_ahead() -> None:
    """A lock-out or a session from while the clock was a year ahead would last that year."""
    now = timezone.now()
    AccessAttempt.objects.filter(attempt_time__gt=now).update(attempt_time=now)
    latest = now + timedelta(seconds=settings.SESSION_COOKIE_AGE)
    Session.objects.filter(expire_date__gt=latest).update(expire_date=latest)
