about: Move a queen, then shoot an arrow from it, which blocks a cell for good. Whoever cannot move loses.
sides: [White, Black]
start: |
  ..q.
  ....
  ....
  .Q..
moves:
  - do: Q.*. -> ..*Q
    next: {do: "Q.*. -> Q.*%"}
