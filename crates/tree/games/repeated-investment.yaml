# With no known last round, the threat never to invest again keeps Fredo honest. Try --set end=0.6.
title: The investment game, repeated
players: [Charlie, Fredo]
parameters: {end: 10%}
game:
  end: end
  repeat:
    Charlie:
      Invest:
        Fredo:
          Abscond: [-100, 500]
          Honor: [150, 250]
      Don't: [0, 0]
