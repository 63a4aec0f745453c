# The class can cram on one night only. The teacher picks each day equally often, and surprises it 4 times in 5.
title: The surprise exam
players: [Teacher, Class]
parameters: {days: 5}
outcomes: {surprised: [1, 0], ready: [0, 1]}
subgames:
  day(n):
    if: n >= days
    then: ready
    else:
      simultaneous: [Teacher, Class]
      actions:
        Exam: {Cram: ready, Wait: surprised}
        Later: {Cram: surprised, Wait: day(n + 1)}
game: day(1)
