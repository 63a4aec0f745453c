name: Hex
about: Place a stone on any empty cell. x must join the top row to the bottom, and o the left side to the right.
grid: hex
size: 6x6
pieces: [x, o]
start: |
  * .*
moves:
  - do: . -> x
ends:
  - {win: x joins n s, side: first}
  - {win: o joins w e, side: second}
