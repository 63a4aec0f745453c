name: Clobber
about: Move a stone onto a neighbour of the other side's, and take it. Whoever cannot move loses.
size: 4x3
pieces: [x, o]
start: |
  * (xo)*
  * (ox)*
moves:
  - {do: xo -> .x, along: orthogonal}
