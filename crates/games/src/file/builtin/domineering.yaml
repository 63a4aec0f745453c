name: Domineering
about: Lay a domino on two empty cells, one side upright and the other across. Whoever cannot move loses.
sides: [Upright, Across]
size: 5x5
start: |
  * .*
moves:
  - {do: ".. -> %%", along: s, side: first}
  - {do: ".. -> %%", along: e, side: second}
