"""The tags and filters that the console's templates have built in."""

from datetime import datetime
from typing import Any

from django.template import Context, Library
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join

from casino.console import navigation
from casino.console.actions import ACTIONS
from casino.console.charts import percent
from casino.console.context import ViewContext, delay, money
from casino.console.felt import draw_card
from casino.console.findings import finding_text
from casino.console.middleware import home_of
from casino.console.pages import RIGHTS
from casino.core.labels import words
from casino.documents.cells import time_text
from casino.floor.cage.models import Exclusion
from casino.floor.cage.players import PlayerView
from casino.floor.staff.access import Actor
from casino.reports.counting import awaited_in_words
from casino.reports.signing import ShiftReports
from games.payments import ChipPayment
from games.script import holder, title
from games.unrecorded import game_name

BLANK = "–"
TONES = {
    "good": "open clean settled received signed upheld active running following",
    "busy": "playing requested issued closing stored provisional waiting",
    "bad": "void discrepancy barred self_excluded stopped revoked behind silent",
}

register = Library()
register.filter("card", draw_card)
register.filter("words", words)
register.filter("home", home_of)
register.filter("awaited", awaited_in_words)
register.filter("percent", percent)
register.filter("finding", finding_text)


@register.filter("money")
def money_or_blank(amount: int | None) -> str:
    return money(amount) if isinstance(amount, int) else BLANK


@register.filter
def gain(amount: int | None) -> str:
    """Its sign says which way it went, and its colour only repeats that."""
    if not amount:
        return money_or_blank(amount)
    look, sign = ("up", "+") if amount > 0 else ("down", "")
    return format_html('<span class="{}">{}{}</span>', look, sign, money(amount))


@register.filter
def size(amount: int) -> str:
    return money(abs(amount))


@register.filter
def instruction(payment: ChipPayment) -> str:
    """As the dealer sees it: a seat is paid, and a lost stake or the house's due is taken."""
    if payment.source == payment.to:
        look, verb = "", "Give back"
    elif payment.to.isdigit() and payment.source != str(payment.seat):
        look, verb = "up", "Pay"
    else:
        look, verb = "down", "Take"
    return format_html('<b class="{}">{} {}</b>', look, verb, money(payment.amount))


@register.filter
def number(count: int) -> str:
    return f"{count:,}"


@register.filter
def when(moment: datetime | None) -> str:
    """A line may break after the day, but not within it."""
    if not moment:
        return BLANK
    day, _, clock = time_text(moment, timezone.get_current_timezone()).partition(" ")
    return format_html("<time>{}</time> {}", day, clock)


@register.filter
def hand(who: str) -> str:
    """A seat, a side, the house or the pot."""
    return title(who) if holder(who) else words(who)


_TERMS = {"max_payout": "maximum payout", "collection": "collection"}


@register.filter
def limits(rules: dict[str, Any]) -> str:
    if "edge_bp" in rules:
        edge = f"Edge {percent(rules['edge_bp'])}" if rules["edge_bp"] else "Edge not set"
        return f"{edge}, {rules['rounds_an_hour']} rounds an hour"
    low, high = rules.get("min_bet", 0), rules.get("max_bet", 0)
    told = [f"Unit {money(rules['unit'])}" if "unit" in rules else f"{money(low)} to {money(high)}"]
    if rules.get("side_min_bet") or rules.get("side_max_bet"):
        sides = money(rules["side_min_bet"] or low), money(rules["side_max_bet"] or high)
        told.append(f"side bets {' to '.join(sides)}")
    told += [f"{said} {money(rules[term])}" for term, said in _TERMS.items() if rules.get(term)]
    return ", ".join(told)


@register.filter
def awaits(reports: ShiftReports | None, actor: Actor) -> bool:
    """Whether they lack a signature that this actor could give."""
    if not reports or reports.status != "stored":
        return False
    return not any(
        each.member == actor.id or each.role == actor.role for each in reports.signatures
    )


register.filter(delay)


@register.filter
def figure(name: str) -> str:
    return words(name.replace("seconds", "time").removeprefix("account_"))


@register.filter
def account(name: str) -> str:
    """`stack:3` as the pit would say it."""
    kind, _, number = name.replace("_", " ").partition(":")
    whose = "player" if kind == "wallet" else "seat"
    return f"{whose} {number}'s {kind}" if number else kind


@register.filter
def game(id: str) -> str:
    return game_name(id)


@register.filter
def cards(codes: str) -> str:
    return format_html_join("", "{}", ((draw_card(code),) for code in codes.split()))


@register.filter
def badge(state: str, tone: str = "") -> str:
    tone = tone or next((tone for tone in TONES if state in TONES[tone].split()), "")
    return format_html('<span class="badge {}">{}</span>', tone, words(state))


@register.simple_tag(takes_context=True)
def name(context: Context, kind: str, id: int | None) -> str:
    view: ViewContext = context["view"]
    return view.name(kind, int(id)) if id else BLANK


@register.simple_tag
def exclusion_badges(player: PlayerView) -> str:
    """One for each kind in force: lifting a bar does not end a self-exclusion."""
    kinds = Exclusion.kinds_in_force(player.id) if player.excluded else []
    return format_html_join(" ", "{}", ((badge(kind),) for kind in kinds))


@register.simple_tag(takes_context=True)
def actor(context: Context, ref: str) -> str:
    """Whoever an event names as its actor."""
    kind, _, id = ref.partition(":")
    return name(context, "member" if kind == "staff" else kind, int(id)) if id else words(kind)


@register.simple_tag(takes_context=True)
def link(context: Context, kind: str, id: int | None) -> str:
    """Its name, which leads to its page for whoever may open that."""
    if not (id and context["view"].actor.may(RIGHTS[kind])):
        return name(context, kind, id)
    return format_html('<a href="{}">{}</a>', reverse(kind, args=[id]), name(context, kind, id))


@register.inclusion_tag("console/parts/button.html", takes_context=True)
def button(
    context: Context, action: str, label: str = "", look: str = "", key: str = "", **ids: Any
) -> dict[str, Any]:
    """An action's button, for whoever has its right. `key` presses it from the keyboard."""
    kind, view = ACTIONS[action], context["view"]
    if not view.actor.may(RIGHTS[action]):
        return {}
    return {
        "url": reverse(action, kwargs=ids),
        "form": kind(view, ids) if kind.at_once else None,
        "label": label or words(action.replace("-", " ")),
        "look": look,
        "key": key,
    }


@register.simple_tag(takes_context=True)
def sections(context: Context) -> list[navigation.Link]:
    return navigation.sections(context["view"])


@register.simple_tag(takes_context=True)
def tabs(context: Context) -> list[navigation.Link]:
    return navigation.tabs(context["view"], navigation.section_of(context["view"]))
