about: Connect Four, in which you may also take one of your discs from the bottom, so that those above it fall.
pieces: [x, o]
size: 4x4
start: |
  * .*
moves:
  - {do: ".[xo|] -> x?", along: s}
  - {do: "|x?*| -> |$.|", along: n}
ends:
  - win: xxxx
  - loss: oooo
stuck: draw
