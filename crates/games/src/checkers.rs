//! English draughts endings.
