"""The games of the tables in ../golden. Each of those was solved by the release that it is named after."""

import hindsolve


class Pile(hindsolve.Game):
    def __init__(self, size=20, most=2):
        self.size, self.most = size, most

    def start(self):
        return self.size

    def moves(self, pile):
        return [(str(n), pile - n) for n in range(1, self.most + 1) if n <= pile]

    def outcome(self, pile):
        return None if pile else "loss"


class Wythoff(hindsolve.Game):
    """Take from one pile, or as many from both. Its keys are narrow, and it has layers and a symmetry."""

    largest = 12

    def start(self):
        return 12, 9

    def moves(self, piles):
        a, b = piles
        takes = [(n * x, n * y) for n in range(1, 13) for x, y in [(1, 0), (0, 1), (1, 1)]]
        return [(f"{x}+{y}", (a - x, b - y)) for x, y in takes if x <= a and y <= b]

    def outcome(self, piles):
        return None if any(piles) else "loss"

    def layer(self, piles):
        return (24 - sum(piles)) // 9

    def symmetries(self, piles):
        return [piles[::-1]]


class Ends(hindsolve.Game):
    """Take a coin from either end of a row. After a 1 the same player goes on."""

    points = True
    coins = (3, 1, 9, 2, 1, 7)

    def start(self):
        return 0, len(self.coins), False

    def moves(self, position):
        low, high, second = position
        for name, coin, rest in [
            ("left", self.coins[low], (low + 1, high)),
            ("right", self.coins[high - 1], (low, high - 1)),
        ]:
            yield hindsolve.Move(name, (*rest, second ^ (coin != 1)), keeps_turn=coin == 1, points=coin)

    def outcome(self, position):
        return 0 if position[0] == position[1] else None

    def layer(self, position):
        return len(self.coins) - position[1] + position[0]
