# The senior pirate offers 0 to 2 coins to each of the others, and keeps the rest. If the vote fails, he is thrown
# overboard and the next proposes. "No" is listed first, so an indifferent pirate votes no.
title: Five pirates and 100 coins
players: [A, B, C, D, E]
subgames:
  A proposes:
    A:
      offer:
        for: {b: 0..2, c: 0..2, d: 0..2, e: 0..2}
        then: {vote: {No: B proposes, Yes: [100 - b - c - d - e, b, c, d, e]}}
  B proposes:
    B:
      offer:
        for: {c: 0..2, d: 0..2, e: 0..2}
        then: {voters: [B, C, D, E], tie: Yes, vote: {No: C proposes, Yes: {B: 100 - c - d - e, C: c, D: d, E: e}}}
  C proposes:
    C:
      offer:
        for: {d: 0..2, e: 0..2}
        then: {voters: [C, D, E], vote: {No: D proposes, Yes: {C: 100 - d - e, D: d, E: e}}}
  D proposes:
    D:
      offer:
        for: {e: 0..2}
        then: {voters: [D, E], tie: Yes, vote: {No: {E: 100}, Yes: {D: 100 - e, E: e}}}
game: A proposes
