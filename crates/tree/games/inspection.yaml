# A simultaneous stage with no pure equilibrium, folded back into an earlier choice.
title: Hiring a worker who may shirk
players: [Employer, Worker]
parameters: {wage: 6}
game:
  Employer:
    Hire:
      pay: [-1, 0]
      then:
        simultaneous: [Employer, Worker]
        actions:
          Inspect: {Work: [10 - wage - 1, wage - 2], Shirk: [-1, 0]}
          Trust: {Work: [10 - wage, wage - 2], Shirk: [-wage, wage]}
    Do without: [0, 0]
