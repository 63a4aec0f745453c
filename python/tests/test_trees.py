"""What `tree` adds for a class. The mathematics is tested in Rust."""

from fractions import Fraction
from xml.etree import ElementTree

import pytest

import hindsolve


def test_every_example_is_drawn_by_its_name_as_by_its_text():
    examples = hindsolve.tree_examples()
    assert "entry" in examples
    for name, text in examples.items():
        posed = hindsolve.tree(name, unsolved=True)
        assert posed.payoffs is None and posed.svg == hindsolve.tree(text, unsolved=True).svg


def test_hidden_moves_need_another_account_of_play():
    with pytest.raises(hindsolve.Error, match="hidden information"):
        hindsolve.tree("hidden-entry")
    assert hindsolve.tree("hidden-entry", backward=True).possible_payoffs == [["3", "0"]]


def test_populations_take_their_shares_and_mutation():
    for shares in [{"Proposer": [99, 1]}, [[0.99, 0.01], [Fraction(1, 2), "50%"]]]:
        found = hindsolve.tree("ultimatum-minigame", evolve=True, mutation=[0.01, 0.1], shares=shares)
        assert found.evolution["settled"] and found.evolution["shares"][0][0] > 0.9
    assert hindsolve.tree("ultimatum-minigame", evolve=True, mutation=0.01).evolution["is_backward_induction"]
    with pytest.raises(hindsolve.BadRequestError, match="evolve"):
        hindsolve.tree("entry", mutation=0.1)


def test_steps_and_plots_are_pictures():
    steps = hindsolve.tree("entry", steps=True).step_pictures
    plots = [hindsolve.tree("entry", evolve=True).svg, hindsolve.tree("investment", sweep=("penalty", 0, 500)).svg]
    assert len(steps) == 3
    assert all(ElementTree.fromstring(picture).tag.endswith("svg") for picture in [*steps, *plots])
