# L likes the amendment best, yet votes against it, since the amended bill would then lose to the status quo.
title: An amendment that would sink a bill
players: [L, M, R]
rankings:
  L: [Amended, Bill, Status quo]
  M: [Bill, Status quo, Amended]
  R: [Status quo, Amended, Bill]
game:
  vote:
    Amend: {vote: {Yea: Amended, Nay: Status quo}}
    Keep: {vote: {Yea: Bill, Nay: Status quo}}
