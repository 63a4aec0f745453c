# Try --threats and --normal-form: staying out is a Nash outcome, but the threat to fight is empty.
title: Entry deterrence
players: [Entrant, Incumbent]
game:
  Entrant:
    Enter:
      Incumbent:
        Fight: [-1, 0]
        Accommodate: [1, 1]
    Stay out: [0, 3]
