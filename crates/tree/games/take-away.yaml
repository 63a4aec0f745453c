# A subgame is named for who moves and how many flags are left. Leaving a multiple of three wins.
title: Five flags. Take one or two, and the last flag wins
players: [Ann, Bob]
rankings: {Ann: [Ann wins, Bob wins], Bob: [Bob wins, Ann wins]}
subgames:
  Bob at 4: {Bob: {take 1: Ann at 3, take 2: Ann at 2}}
  Bob at 3: {Bob: {take 1: Ann at 2, take 2: Ann at 1}}
  Ann at 3: {Ann: {take 1: Bob at 2, take 2: Bob at 1}}
  Ann at 2: {Ann: {take 1: Bob at 1, take 2: Ann wins}}
  Bob at 2: {Bob: {take 1: Ann at 1, take 2: Bob wins}}
  Ann at 1: {Ann: {take 1: Ann wins}}
  Bob at 1: {Bob: {take 1: Bob wins}}
game: {Ann: {take 1: Bob at 4, take 2: Bob at 3}}
