name: Othello
about: Place a disc so that it flanks a line of the other side's, and turn those over. The most discs win.
sides: [Black, White]
size: 4x4
pieces: [x, o]
start: |
  * .*
  .*ox.*
  .*xo.*
  * .*
moves:
  - do: . -> x
    then:
      - {do: xo+x -> xx+x, must: true}
stuck: pass
points: pieces
