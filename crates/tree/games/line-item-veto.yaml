# The President may now strike one item, so Congress no longer passes both, and each does worse.
title: The line-item veto
players: [Congress, President]
rankings:
  Congress: [only A, both, neither, only B]
  President: [only B, both, neither, only A]
game:
  Congress:
    Pass nothing: neither
    Pass A: {President: {Sign: only A, Veto: neither}}
    Pass B: {President: {Sign: only B, Veto: neither}}
    Pass both: {President: {Sign: both, Veto: neither, Strike A: only B, Strike B: only A}}
