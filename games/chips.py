"""The steps that move chips: each changes the table and gives the fact to record."""

from games.facts import ChipsPaid, Fact, StakePlaced, StakeReturned, StakeSettled, Transfer
from games.script import HOUSE, POT, Account, Pay, Return, Settle, Stake, Table, commission


def account_name(account: Account) -> str:
    return account if isinstance(account, str) else f"stack:{account}"


def stake(table: Table, step: Stake) -> Fact:
    seat, on, amount = step.seat, step.on, step.amount
    _add(table, seat, -amount)
    spots = table.stakes.setdefault(seat, {})
    spots[on] = spots.get(on, 0) + amount
    hand = None if step.hand is None else str(step.hand)
    return Fact(StakePlaced(seat, on, amount, hand), ((f"stack:{seat}", f"stake:{seat}", amount),))


def give_back(table: Table, step: Return) -> Fact:
    seat, amount = step.seat, _lift(table, step.seat, step.on)
    _add(table, seat, amount)
    return Fact(StakeReturned(seat, step.on, amount), ((f"stake:{seat}", f"stack:{seat}", amount),))


def settle(table: Table, step: Settle) -> Fact:
    seat, against = step.seat, step.against
    staked = _lift(table, seat, step.on)
    won = staked * step.odds.numerator // step.odds.denominator
    fee = commission(won, step.commission_bp) if won > 0 else 0
    stake, stack, opponent = f"stake:{seat}", f"stack:{seat}", account_name(against)
    transfers: list[Transfer] = []
    if kept := staked + won if won < 0 else staked:
        transfers.append((stake, stack, kept))
    if won:
        transfers.append((opponent, stack, won) if won > 0 else (stake, opponent, -won))
    if fee:
        transfers.append((stack, HOUSE, fee))
    _add(table, against, -won)
    _add(table, seat, staked + won - fee)
    if won < 0 and against == POT:
        table.contributors.add(seat)
    data = StakeSettled(seat, step.on, staked, str(against), won - fee, fee)
    return Fact(data, tuple(transfers))


def pay(table: Table, step: Pay) -> Fact | None:
    source, to, amount = step.source, step.to, step.amount
    if amount < 0:
        raise ArithmeticError(f"A script paid {amount}.")
    if not amount:
        return None
    _add(table, source, -amount)
    _add(table, to, amount)
    if to == POT and isinstance(source, int):
        table.contributors.add(source)
    data = ChipsPaid(str(source), str(to), amount, step.reason)
    return Fact(data, ((account_name(source), account_name(to), amount),))


def _lift(table: Table, seat: int, on: str) -> int:
    amount = table.stakes[seat].pop(on)
    if not table.stakes[seat]:
        del table.stakes[seat]
    return amount


def _add(table: Table, account: Account, amount: int) -> None:
    if isinstance(account, int):
        balance = table.stacks[account] = table.stacks[account] + amount
    elif account == POT:
        balance = table.pot = table.pot + amount
    else:
        return
    if balance < 0:
        raise ArithmeticError(f"A script overdrew {account_name(account)}.")
