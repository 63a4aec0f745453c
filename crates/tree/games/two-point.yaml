# Fourteen points behind, a team will score two touchdowns. After each it kicks for one point or runs for two.
title: The two-point conversion
players: [Coach]
parameters: {kick: 95%, run: 50%}
outcomes: {win: [1], tie: [1/2], loss: [0]}
subgames:
  needs none:
    Coach:
      Kick: {chance: {good: {p: kick, then: win}, miss: {p: rest, then: tie}}}
      Go for two: {chance: {good: {p: run, then: win}, miss: {p: rest, then: tie}}}
  needs one:
    Coach:
      Kick: {chance: {good: {p: kick, then: tie}, miss: {p: rest, then: loss}}}
      Go for two: {chance: {good: {p: run, then: win}, miss: {p: rest, then: loss}}}
  needs two:
    Coach:
      Kick: loss
      Go for two: {chance: {good: {p: run, then: tie}, miss: {p: rest, then: loss}}}
game:
  Coach:
    Kick: {chance: {good: {p: kick, then: needs one}, miss: {p: rest, then: needs two}}}
    Go for two: {chance: {good: {p: run, then: needs none}, miss: {p: rest, then: needs two}}}
