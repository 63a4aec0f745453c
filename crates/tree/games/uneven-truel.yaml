# A hits 1 time in 3, B 2 in 3, and C always. They fire by turns until one is left. The worst shot does best to miss.
title: A truel of unequal shots
players: [A, B, C]
parameters: {a: 1/3, b: 2/3}
subgames:
  A's turn:
    A:
      At B: {chance: {hit: {p: a, then: {C: 1}}, miss: {p: rest, then: B's turn}}}
      At C: {chance: {hit: {p: a, then: B fires at A}, miss: {p: rest, then: B's turn}}}
      In the air: B's turn
  B's turn:
    B:
      At A: {chance: {hit: {p: b, then: {C: 1}}, miss: {p: rest, then: C's turn}}}
      At C: {chance: {hit: {p: b, then: A fires at B}, miss: {p: rest, then: C's turn}}}
  C's turn:
    C:
      At A: {chance: {B hits: {p: b, then: {B: 1}}, B misses: {p: rest, then: {C: 1}}}}
      At B: {chance: {A hits: {p: a, then: {A: 1}}, A misses: {p: rest, then: {C: 1}}}}
  A fires at B: {chance: {hit: {p: a, then: {A: 1}}, miss: {p: rest, then: B fires at A}}}
  B fires at A: {chance: {hit: {p: b, then: {B: 1}}, miss: {p: rest, then: A fires at B}}}
game: A's turn
