# A loop with no last move. Try --sweep cost=0..5 to see when looking stops being worth it.
title: Searching for a better offer
players: [Seller]
parameters: {cost: 1}
subgames:
  search:
    Seller:
      Stop: 5
      Look:
        pay: -cost
        then: {chance: {found: {p: 1/4, then: 20}, none: {p: rest, then: search}}}
game: search
