# The agent holds A, and would pay $1 to trade A for B, B for C, or C for A. Seeing where that leads, it trades once.
title: A money pump in which a refusal ends the offers
players: [Agent]
preferences:
  Agent: [B less $1 > A, C less $2 > B less $1, A less $3 > C less $2, B less $1 > A less $3]
game:
  Agent:
    Refuse: A
    Trade:
      Agent:
        Refuse: B less $1
        Trade: {Agent: {Refuse: C less $2, Trade: A less $3}}
