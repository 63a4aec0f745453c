# Try --forward: the result stays, but B would pass, since A can have given up 3 only in the hope of 4.
title: A short centipede
players: [A, B]
game:
  A:
    take: [3, 0]
    pass:
      B:
        take: [1, 2]
        pass:
          A:
            take: [2, 1]
            pass: {B: {take: [0, 4], pass: [4, 0]}}
