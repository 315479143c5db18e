"""Staff, their logins, and the tokens of staff and players."""

from datetime import timedelta
from typing import Annotated, Any

from django import forms
from django.utils import timezone
from msgspec import Meta
from msgspec.structs import asdict

from casino.console.actions import Action, Done, action
from casino.console.context import PageData, ViewContext
from casino.console.edits import Edit
from casino.console.fields import Line, Number, Pick, Player, staff, tables
from casino.console.forms import Search
from casino.console.pages import page
from casino.console.passwords import password
from casino.core.labels import words
from casino.floor.cage.players import new_player_token
from casino.floor.pit import leavers
from casino.floor.shifts.projections import FLOOR
from casino.floor.staff import logins, members
from casino.floor.staff.access import MACHINES, PLAYER, Right, Role
from casino.floor.staff.logins import LoginView
from casino.floor.staff.models import Login, Member, Token
from casino.floor.staff.tokens import MOST_DAYS, revoke_token

MEMBER = "staff/<id:member>"


class TokenSearch(Search):
    member = Pick(staff, label="Member of staff")
    player = Player()


@page("staff", Right.SEE_STAFF)
def staff_page(context: ViewContext) -> PageData:
    listed = Search(context).listed(Member.objects.all(), members.member_views, oldest_first=True)
    known = Login.objects.in_bulk([member.id for member in listed.rows])
    return {
        "machines": MACHINES,
        "staff": listed,
        "rows": [(member, known.get(member.id)) for member in listed.rows],
    }


@page("tokens", Right.MANAGE_STAFF)
def tokens_page(context: ViewContext) -> PageData:
    search = TokenSearch(context)
    listed = search.listed(Token.objects.filter(**search.filters), list)
    context.look_up(token.player for token in listed.rows)
    return {"search": search, "tokens": listed}


def _to_log_in(login: LoginView | None) -> dict[str, str]:
    told = {"Username": login.username, "Password": login.password} if login else {}
    return {label: text for label, text in told.items() if text}


class MemberForm(Action):
    name = Line()
    role = Pick({role: words(role) for role in Role if role is not PLAYER}, blank="Choose")
    table = Pick(tables, blank="None", required=False, help_text="For a device or a display.")


@action("staff/new", Right.MANAGE_STAFF)
class AddMember(MemberForm):
    """They get a login with a made-up password, and an API token. A machine gets only the token."""

    def perform(self, **given: Any) -> Done:
        added, login = logins.add_member_with_login(**given)
        credentials = _to_log_in(login) | {"API token": added.token}
        return Done(f"{given['name']} is added", credentials=credentials)


@action(f"{MEMBER}/change", Right.MANAGE_STAFF, leavers.change_member)
class ChangeMember(MemberForm, Edit):
    """One who may no longer deal is tapped off their table at once."""

    kept_in = FLOOR
    active = forms.BooleanField(required=False, label="Active: may use their login and tokens")
    done = "{name} is changed."

    def current(self) -> dict[str, Any]:
        return asdict(members.find_member(self.ids["member"]))


@action(f"{MEMBER}/login", Right.MANAGE_STAFF)
class SetLogin(Action):
    """This lifts a lock-out. A new password also ends their sessions."""

    username = Line(required=False, help_text="Blank keeps the present one, or takes their name.")
    password = password("new-password", required=False, help_text="Blank keeps the present one.")
    make_up = forms.BooleanField(required=False, label="Make up a new password")

    def prepare(self) -> None:
        if not Login.objects.filter(id=self.ids["member"]).exists():
            self.fields["password"].help_text = "Blank makes one up."
            del self.fields["make_up"]

    def perform(self, **given: Any) -> Done:
        return Done("The login is set", credentials=_to_log_in(logins.set_login(**given)))


@action(f"{MEMBER}/token", Right.MANAGE_STAFF, members.new_member_token)
class IssueToken(Action):
    """Their other tokens go on working until they are revoked."""

    days = Number(
        Annotated[int, Meta(ge=1, le=MOST_DAYS)],
        required=False,
        label="Expires after",
        help_text="Days. Blank is never.",
    )

    def perform(self, **given: Any) -> Done:
        if days := given.pop("days"):
            given["expires_at"] = timezone.now() + timedelta(days=days)
        issued = type(self).service(**given)
        return Done("The token is issued", credentials={"API token": issued.token})


@action("players/<id:player>/token", Right.MANAGE_STAFF, new_player_token)
class IssuePlayerToken(IssueToken):
    """A player's token acts for their seat, and sees its cards."""


@action("tokens/<id:token>/revoke", Right.MANAGE_STAFF, revoke_token)
class RevokeToken(Action):
    """It stops working at once, and for good."""

    grave = True
    done = "Token {token} is revoked."
