# Try --evolve --shares Matcher=0.7,0.3: the populations chase each other for ever.
title: Matching pennies
players: [Matcher, Hider]
game:
  simultaneous: [Matcher, Hider]
  actions:
    Heads: {Heads: [1, -1], Tails: [-1, 1]}
    Tails: {Heads: [-1, 1], Tails: [1, -1]}
