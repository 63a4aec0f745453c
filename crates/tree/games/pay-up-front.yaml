# The agent holds A. Left alone it would trade A for C, and foreseeing that, take B. So it pays at once to keep A.
title: A centipede for cyclic preferences
players: [Agent]
preferences:
  Agent: [A > B, B > C, C > A, A > A less $1, A less $1 > B]
game:
  Agent:
    Pay: A less $1
    Wait:
      Agent:
        Take B: B
        Wait: {Agent: {Take C: C, Keep: A}}
