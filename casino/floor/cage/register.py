"""Who is known to the floor, and whom a newcomer looks like."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from typing import Literal, NamedTuple

from django.db.models import Q

from casino.core.spelling import near_keys
from casino.floor.cage.details import Person
from casino.floor.cage.models import ErasedDetails, Exclusion, PlayerDetails
from ledger.keys import floor_key

# What two people have in common. `birth_date` is that and a part of the name.
Likeness = Literal["name_and_birth_date", "name", "birth_date", "spelling", "erased_details"]


class Fingerprints(NamedTuple):
    """They can confirm a guess at someone's details, but only for whoever has the floor's key."""

    name: str
    card_number: str | None
    birth_date: str | None

    @classmethod
    def of(cls, person: Person) -> "Fingerprints":
        def mac(what: str, text: str) -> str:
            return floor_key().mac(f"erased {what}", text.encode())

        name, card, born = person.name_key, person.card_key, person.birth_date
        return cls(
            mac("name", name),
            card and mac("card", card),
            mac("birth", f"{born} {name}") if born else None,
        )


class Register:
    """Players held in memory, so that a long list is matched with no query for each row."""

    def __init__(self) -> None:
        self.people: dict[int, Person] = {}
        self.excluded: dict[int, str] = {}
        self._index: defaultdict[Hashable, dict[int, None]] = defaultdict(dict)  # oldest first
        self._erased: defaultdict[str, dict[int, Fingerprints]] = defaultdict(dict)

    @classmethod
    def whole(cls) -> "Register":
        return cls()._load(Q(), Q())

    @classmethod
    def around(cls, person: Person) -> "Register":
        """Enough of it to find this person's look-alikes."""
        near = Q(name_key=person.name_key) | Q(id__in=Exclusion.players())
        if person.birth_date:
            near |= Q(birth_date=person.birth_date)
        prints = Fingerprints.of(person)
        return cls()._load(near, Q(name=prints.name) | Q(card_number=prints.card_number or ""))

    def reload(self, players: Collection[int]) -> None:
        for id in players:
            self._forget(id)
        self._load(Q(id__in=players), Q(player__in=players))

    def put(self, id: int, person: Person) -> None:
        self._forget(id)
        self.people[id] = person
        for key in self._keys(id):
            self._index[key][id] = None

    def holder(self, person: Person) -> int | None:
        """Of their card."""
        return next(self._find("card", person.card_key), None)

    def namesakes(self, person: Person) -> Iterator[int]:
        return self._find("name", person.name_key)

    def twins(self, person: Person, card: str | None) -> Iterator[int]:
        """Those with their name and birth date, and with this card but for its leading zeros."""
        return self._find("all", person.name_key, person.birth_date, card and card.lstrip("0"))

    def born_alike(self, person: Person) -> Iterator[int]:
        """Those with their name and their birth date, or like them with none."""
        return self._find("born", person.name_key, person.birth_date)

    def look_alikes(self, person: Person) -> dict[int, Likeness]:
        found = dict.fromkeys(self.namesakes(person)) | dict.fromkeys(self._sharing(person, "day"))
        alike = {id: self._likeness(person, id) for id in found}
        return self.erased_like(person) | self.excluded_like(person) | alike

    def excluded_like(self, person: Person) -> dict[int, Likeness]:
        """It matters more to miss none of these, so a name that is nearly the same counts too."""
        if not self.excluded:
            return {}
        near = [id for key in near_keys(person.name_key) for id in self._find("near", key)]
        found = {*near, *self._sharing(person, "excluded day")}
        return {id: self._likeness(person, id) for id in sorted(found)}

    def erased_like(self, person: Person) -> dict[int, Likeness]:
        """Those who had their card, or their name and no other birth date."""
        if not self._erased:
            return {}
        prints = Fingerprints.of(person)
        named = [
            id
            for id, old in self._erased.get(prints.name, {}).items()
            if not (old.birth_date and prints.birth_date) or old.birth_date == prints.birth_date
        ]
        carded = self._erased.get(prints.card_number or "", {})
        return dict.fromkeys([*carded, *named], "erased_details")

    def _sharing(self, person: Person, among: str) -> Iterator[int]:
        """Their birth date and a word of their name, as after a marriage."""
        for id in self._find(among, person.birth_date) if person.birth_date else ():
            if share_a_word(person, self.people[id]):
                yield id

    def _likeness(self, person: Person, id: int) -> Likeness:
        known = self.people[id]
        same_birth = person.birth_date and person.birth_date == known.birth_date
        if person.name_key == known.name_key:
            return "name_and_birth_date" if same_birth else "name"
        return "birth_date" if same_birth else "spelling"

    def _load(self, living: Q, erased: Q) -> "Register":
        self.excluded = Exclusion.in_force()
        details = PlayerDetails.objects.filter(living).exclude(name="").order_by("id")
        for id, *values in details.values_list("id", *Person.__struct_fields__):
            self.put(id, Person(*values))
        kept = ErasedDetails.objects.filter(erased)
        for id, *values in kept.values_list("player", *Fingerprints._fields):
            prints = Fingerprints(*values)
            for key in filter(None, (prints.name, prints.card_number)):
                self._erased[key][id] = prints
        return self

    def _find(self, *key: Hashable) -> Iterator[int]:
        return iter(self._index.get(key, ()))

    def _forget(self, id: int) -> None:
        if id in self.people:
            for key in self._keys(id):
                self._index[key].pop(id, None)
            del self.people[id]

    def _keys(self, id: int) -> Iterator[Hashable]:
        person = self.people[id]
        name, card, born = person.name_key, person.card_key, person.birth_date
        yield from [("name", name), ("born", name, born), ("day", born)]
        yield "all", name, born, card and card.lstrip("0")
        if card:
            yield "card", card
        if id in self.excluded:
            yield "excluded day", born
            yield from [("near", key) for key in near_keys(name)]


def share_a_word(one: Person, other: Person) -> bool:
    """Or are spelt nearly alike, since some scripts put no spaces in a name."""
    first, second = one.name_key, other.name_key
    words = {word for word in first.split() if len(word) > 1}  # an initial is not enough
    return not (words.isdisjoint(second.split()) and near_keys(first).isdisjoint(near_keys(second)))
