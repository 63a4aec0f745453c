# Try --sweep penalty=0..500 to see how large a penalty makes the promise worth trusting.
title: The investment game
players: [Charlie, Fredo]
parameters: {penalty: 0}
game:
  Charlie:
    Invest:
      Fredo:
        Abscond: [-100, 500 - penalty]
        Honor: [150, 250]
    Don't: [0, 0]
