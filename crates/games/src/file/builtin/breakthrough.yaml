name: Breakthrough
about: Race a pawn to the far row. Pawns step forward or aslant, and take only aslant.
sides: [White, Black]
size: 6x5
start: |
  p*
  p*
  * .*
  P*
  P*
moves:
  - {do: P. -> .P, along: [f, fr, fl]}
  - {do: Pp -> .P, along: [fr, fl]}
ends:
  - {win: P|, along: f}
