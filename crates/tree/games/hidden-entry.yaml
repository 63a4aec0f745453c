# Try --backward: the incumbent cannot see how the entrant came in, but a fight pays in neither case.
title: Entry, with the entrant's strength hidden
players: [Entrant, Incumbent]
game:
  Entrant:
    Enter strong:
      set: entered
      Incumbent: {Fight: [-1, -1], Accommodate: [3, 0]}
    Enter weak:
      set: entered
      Incumbent: {Fight: [-2, 0], Accommodate: [2, 1]}
    Stay out: [0, 2]
