//! Take-away games on one pile.
