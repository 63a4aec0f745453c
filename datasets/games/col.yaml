about: Colour a cell that has no neighbour of your colour. Whoever cannot loses.
pieces: [x, o]
size: 4x3
start: |
  * .*
moves:
  - do: . -> x
    then: {not: xx, along: orthogonal}
