# Try --forward: by giving up a sure 2, Ann shows that she means to go to the opera, so Bob goes too.
title: The battle of the sexes, with an outside option
players: [Ann, Bob]
game:
  Ann:
    Out: [2, 2]
    In:
      simultaneous: [Ann, Bob]
      actions:
        Ballet: {Ballet: [1, 3], Opera: [0, 0]}
        Opera: {Ballet: [0, 0], Opera: [3, 1]}
