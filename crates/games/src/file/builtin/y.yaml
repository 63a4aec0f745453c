name: Y
about: Place a stone on any empty cell. A chain that touches all three sides wins.
grid: hex
outline: triangle
size: 6
pieces: [x, o]
start: |
  * .*
moves:
  - do: . -> x
ends:
  - win: x joins n w e
