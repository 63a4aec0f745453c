//! m,n,k games such as tic-tac-toe.
