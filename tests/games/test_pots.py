from games.game import Pot
from games.pots import end_game, leave, sit_out
from games.script import Carried

THREE = Carried(banker=2, contributors=(1, 2, 3))


def test_a_pot_is_shared_among_those_who_paid_in_with_odd_units_in_turn():
    assert end_game(Pot.SHARED, 302, THREE) == ({3: 101, 1: 101, 2: 100}, Carried(banker=2))


def test_a_bank_goes_back_to_its_banker():
    assert end_game(Pot.BANK, 500, THREE)[0] == {2: 500}
    assert leave(Pot.BANK, 500, THREE, 2, [1, 3]) == ({2: 500}, Carried(banker=3))
    assert leave(Pot.BANK, 500, THREE, 1, [2, 3])[0] == {}


def test_whoever_leaves_gives_up_his_share_and_the_last_takes_it():
    assert leave(Pot.SHARED, 300, THREE, 2, [1, 3]) == ({}, Carried(3, (1, 3)))
    assert leave(Pot.SHARED, 300, Carried(1, (1,)), 1, []) == ({1: 300}, Carried())


def test_sitting_out_forfeits_only_a_duel():
    two = Carried(1, (1, 2))
    assert sit_out(Pot.SHARED, 200, two, 1) == ({}, two)
    assert sit_out(Pot.DUEL, 200, two, 1)[0] == leave(Pot.DUEL, 200, two, 1, [2])[0] == {2: 200}


def test_a_first_claim_does_not_pass_to_whoever_takes_the_seat():
    assert leave(Pot.BANK, 0, Carried(1, (), first_claim=3), 3, [1, 2])[1] == Carried(1)
