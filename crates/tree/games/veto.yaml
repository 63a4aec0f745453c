# Congress wants item A and the President item B. Try --compare line-item-veto.
title: The veto of a whole bill
players: [Congress, President]
rankings:
  Congress: [only A, both, neither, only B]
  President: [only B, both, neither, only A]
game:
  Congress:
    Pass nothing: neither
    Pass A: {President: {Sign: only A, Veto: neither}}
    Pass B: {President: {Sign: only B, Veto: neither}}
    Pass both: {President: {Sign: both, Veto: neither}}
