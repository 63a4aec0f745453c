about: Jump a peg over another, which is taken. Leave one peg, in the centre.
players: 1
start: |
  __xxx__
  __xxx__
  xxxxxxx
  xxx.xxx
  xxxxxxx
  __xxx__
  __xxx__
cells: {centre: d4}
moves:
  - {do: xx. -> ..x, along: orthogonal}
ends:
  - win: [x = 1, x(centre)]
