about: Step diagonally forward, or jump to take. A jump must be made, and goes on while it can.
pieces: [x, o]
start: |
  _o_o_o
  o_o_o_
  _._._.
  ._._._
  _x_x_x
  x_x_x_
moves:
  - {do: x. -> .x, along: [fl, fr]}
  - {do: xo. -> ..x, along: [fl, fr], forced: true, again: true}
