about: Slide a stone as far as it goes. Four in a row, a column, a square or the corners win.
pieces: [x, o]
start: |
  x..o
  .xo.
  .ox.
  o..x
cells: {corners: [a1, a4, d1, d4]}
moves:
  - do: "x.*.[xo|] -> ..*x?"
ends:
  - {win: xxxx, along: orthogonal}
  - win: xx/xx
  - win: x(corners) = 4
