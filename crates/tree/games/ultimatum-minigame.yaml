# Try --evolve --mutation 0.01, and then --evolve --mutation 0.01,0.1 --shares Proposer=99,1: fair offers last.
# The game is Gale, Binmore and Samuelson's (1995).
title: The ultimatum minigame
players: [Proposer, Responder]
game:
  Proposer:
    Fair: [2, 2]
    Unfair:
      Responder:
        Accept: [3, 1]
        Refuse: [0, 0]
