# Try --ties cautious: a leader who does not count on the follower's ties makes the textbook 6, and the follower 3.
title: Stackelberg's duopoly
players: [Leader, Follower]
parameters: {demand: 12}
subgames:
  reply(q1):
    Follower:
      make:
        for: {q2: 0..12}
        then: [q1 * (demand - q1 - q2), q2 * (demand - q1 - q2)]
game:
  Leader:
    make: {for: {q1: 0..12}, then: reply(q1)}
