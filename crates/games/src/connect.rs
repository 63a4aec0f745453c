//! Connect Four, on any board and with any length of line.
