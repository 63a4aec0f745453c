# The same agent, but a refused offer comes again, three offers in all. It pays three times to end with A.
title: A money pump in which the offers persist
players: [Agent]
preferences:
  Agent: [B less $1 > A, C less $2 > B less $1, A less $3 > C less $2, B less $1 > A less $3]
subgames:
  last offer with A: {Agent: {Refuse: A, Trade: B less $1}}
  last offer with B: {Agent: {Refuse: B less $1, Trade: C less $2}}
  last offer with C: {Agent: {Refuse: C less $2, Trade: A less $3}}
game:
  Agent:
    Refuse: {Agent: {Refuse: last offer with A, Trade: last offer with B}}
    Trade: {Agent: {Refuse: last offer with B, Trade: last offer with C}}
