"""Scoring play, in the order in which it happened. The job and the reports both do it here.

It needs no database, and keeps only a little for each player, dealer and table.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, MutableMapping
from dataclasses import dataclass, field
from datetime import datetime

from msgspec import Struct

from casino.oversight.surveillance import martingales
from casino.oversight.surveillance.martingales import Factors, threshold
from casino.oversight.surveillance.play import EDGE_UNIT, Bet, Change, Happening, Played, together
from casino.oversight.surveillance.scores import Occasion, Score, Sighting, Subject
from games.cards import RANKS

TENS = "TJQK"
LOW_CARDS, HIGH_CARDS = "23456", "TJQKA"  # the Hi-Lo count adds one, and takes one
NEWEST_STAKE_WEIGHS = 0.05  # in the usual one
LEAST_THRESHOLD = threshold(0)
NO_BET = together({})


class ShoeSoFar(Struct):
    """What has come out of a table's shoe, as of its latest round."""

    number: int = 0
    since: datetime | None = None
    ranks: str = ""
    dealers: set[int] = set()


class Habits(Struct):
    """A player's rounds in all, and where and what they last bet at blackjack."""

    played: int = 0
    shoe: tuple[int, int] = (0, 0)
    stake: int = 0
    count: float = 0


@dataclass
class Scorer:
    scores: MutableMapping[Subject, Score] = field(default_factory=lambda: defaultdict(Score))
    shoes: MutableMapping[int, ShoeSoFar] = field(default_factory=lambda: defaultdict(ShoeSoFar))
    players: MutableMapping[int, Habits] = field(default_factory=lambda: defaultdict(Habits))
    _strongest: dict[Subject, tuple[float, Sighting]] = field(default_factory=dict)

    def add(self, each: Happening) -> None:
        for change in each.changes:
            staff = change.member, each.dealer
            self._score_change(change, Occasion(each.round, each.shift, each.at, staff))
        if not isinstance(each, Played):
            return
        occasion = Occasion(each.round, each.shift, each.at, (each.dealer,))
        for player in each.bets:
            self.players[player].played += 1
        if each.terms.edges:
            self._score_results(each, occasion)
        if each.terms.follows_shoe:
            self._follow_shoe(each, occasion)

    def sightings(self, rows: int) -> list[Sighting]:
        """Those that pass the threshold of a floor with so many rows, the least likely first."""
        strongest = sorted(self._strongest.values(), key=lambda each: -each[0])
        return [sighting for evidence, sighting in strongest if evidence >= threshold(rows)]

    def score_dealer(self, played: Played) -> None:
        occasion = Occasion(played.round, played.shift, played.at, (played.dealer,))
        subject = Subject("results", member=played.dealer)
        self._score_bet(subject, _whole_table(played), played.terms.worst_loss, occasion)

    def _score_results(self, played: Played, occasion: Occasion) -> None:
        worst, dealer, first = played.terms.worst_loss, played.dealer, played.first
        for player in played.bets if first is None else played.bets | first:
            bet = played.bets.get(player, NO_BET)
            if first is not None:
                bet = _worse(bet, first.get(player, NO_BET))
            self._score_bet(Subject("results", player), bet, worst, occasion)
            self._score_bet(Subject("results", player, dealer), bet, worst, occasion)
        self.score_dealer(played)
        table = Subject("results", table=played.table)
        self._score_bet(table, _whole_table(played), worst, occasion)

    def _score_bet(self, subject: Subject, bet: Bet, worst: float, occasion: Occasion) -> None:
        if not (stake := bet.opening):
            return
        score = self.scores[subject]
        size = stake / (usual := score.usual_stake or stake)
        score.usual_stake = usual * size**NEWEST_STAKE_WEIGHS
        due = bet.most_expected / stake
        factors = martingales.result_factors(bet.won / stake - due, worst + due, size)
        expected = bet.expected / EDGE_UNIT
        self._observe(subject, occasion, factors, bet.won, expected, (bet.won - expected) ** 2)

    def _score_change(self, change: Change, occasion: Occasion) -> None:
        subject = Subject("favours", change.player, change.member)
        score, played = self.scores[subject], self.players[change.player].played
        factors = martingales.favour_factors(
            in_favour=change.in_favour, rounds=played - score.played
        )
        score.played = played
        if not score.shift:  # the first only starts the bets, which cannot be made with hindsight
            factors = [1.0] * len(factors)
        self._observe(subject, occasion, factors, change.in_favour, 1 / 2, 1 / 4)

    def _follow_shoe(self, played: Played, occasion: Occasion) -> None:
        shoe = self.shoes[played.table]
        if shoe.number != played.shoe:
            if played.terms.checks_cards and shoe.ranks:
                self._score_shoe(
                    played, shoe, occasion._replace(staff=shoe.dealers, since=shoe.since)
                )
            shoe = self.shoes[played.table] = ShoeSoFar(played.shoe, played.at)
        if played.terms.can_be_counted:
            self._score_stakes(played, _true_count(shoe.ranks, played.terms.ranks), occasion)
        shoe.ranks += played.ranks
        shoe.dealers.add(played.dealer)

    def _score_shoe(self, next_round: Played, shoe: ShoeSoFar, occasion: Occasion) -> None:
        full = next_round.terms.ranks
        size, dealt = len(full), min(len(shoe.ranks), len(full))
        for rank in (*RANKS, TENS):
            held, seen = _among(full, rank), _among(shoe.ranks, rank)
            share = held / size
            variance = dealt * share * (1 - share) * (size - dealt) / (size - 1)
            factors = martingales.shoe_factors(size, held, dealt, seen)
            subject = Subject("cards", table=next_round.table, rank=rank)
            self._observe(subject, occasion, factors, seen, dealt * share, variance)

    def _score_stakes(self, played: Played, count: float, occasion: Occasion) -> None:
        shoe = played.table, played.shoe
        for player, bet in played.bets.items():
            last = self.players[player]
            moved = (bet.opening - last.stake) * (count - last.count)
            if moved and last.shoe == shoe:
                factors = martingales.counting_factors(agrees=moved > 0)
                subject = Subject("counting", player)
                self._observe(subject, occasion, factors, moved > 0, 1 / 2, 1 / 4)
            last.shoe, last.stake, last.count = shoe, bet.opening, count

    def _observe(
        self,
        subject: Subject,
        occasion: Occasion,
        factors: Factors,
        seen: int,
        expected: float,
        variance: float,
    ) -> None:
        score = self.scores[subject]
        if not score.multiply(factors, occasion.shift):
            return
        run = score.extend_run(occasion, seen, expected, variance)
        if score.evidence < LEAST_THRESHOLD:
            return
        about = subject.about
        if about not in self._strongest or score.evidence > self._strongest[about][0]:
            self._strongest[about] = (
                score.evidence,
                Sighting(
                    **subject._asdict(),
                    staff=sorted(run.staff),
                    since=run.since,
                    until=run.until,
                    once_in=score.once_in,
                    chart=run.chart(),
                ),
            )


def subjects_of_results(played: Played) -> Iterator[Subject]:
    """The scores that a round is sure to move, which may then be read ahead."""
    if played.terms.edges and (players := [id for id, bet in played.bets.items() if bet.opening]):
        for player in players:
            yield Subject("results", player)
            yield Subject("results", player, played.dealer)
        yield Subject("results", member=played.dealer)
        yield Subject("results", table=played.table)


def dealers_once_in(rounds: Iterable[Played]) -> dict[int | None, int]:
    """How far each dealer is from chance, without the cost of scoring anybody else."""
    scorer = Scorer()
    for played in rounds:
        scorer.score_dealer(played)
    return {subject.member: score.once_in for subject, score in scorer.scores.items()}


def _whole_table(played: Played) -> Bet:
    bet = together(played.bets)
    return bet if played.first is None else _worse(bet, together(played.first))


def _worse(last: Bet, first: Bet) -> Bet:
    """What a void or a correction gives is its maker's doing, and must not accuse the dealer."""
    return first if first.won < last.won else last


def _among(ranks: str, wanted: str) -> int:
    return sum(map(ranks.count, wanted))


def _true_count(seen: str, full: str) -> float:
    """The running count for each card that is left."""
    return (_among(seen, LOW_CARDS) - _among(seen, HIGH_CARDS)) / max(len(full) - len(seen), 1)
