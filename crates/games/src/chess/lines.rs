//! Tables of the board's lines and symmetries, made when the program is compiled.

use super::role::Role;

/// A set of squares, a bit for each.
pub(super) type Squares = u64;

const fn ray(from: usize, files: i8, rows: i8, mut steps: u8) -> Squares {
    let (mut file, mut row, mut squares) = ((from % 8) as i8 + files, (from / 8) as i8 + rows, 0);
    while steps > 0 && 0 <= file && file < 8 && 0 <= row && row < 8 {
        squares |= 1 << (row * 8 + file);
        (file, row, steps) = (file + files, row + rows, steps - 1);
    }
    squares
}

const fn direction(from: usize, to: usize) -> Option<(i8, i8)> {
    let (files, rows) = ((to % 8) as i8 - (from % 8) as i8, (to / 8) as i8 - (from / 8) as i8);
    let aligned = from != to && (files == 0 || rows == 0 || files.abs() == rows.abs());
    if aligned { Some((files.signum(), rows.signum())) } else { None }
}

/// A step and its three quarter turns.
const fn star(from: usize, a: i8, b: i8, steps: u8) -> Squares {
    ray(from, a, b, steps) | ray(from, -b, a, steps) | ray(from, -a, -b, steps) | ray(from, b, -a, steps)
}

/// By colour, role and square: the attacks on an empty board.
pub(super) static OPEN_ATTACKS: [[[Squares; 64]; 7]; 2] = {
    let mut table = [[[0; 64]; 7]; 2];
    let mut entry = 0;
    while entry < 128 {
        let (roles, from, ahead) = (&mut table[entry / 64], entry % 64, if entry < 64 { 1 } else { -1 });
        roles[Role::Pawn as usize][from] = ray(from, -1, ahead, 1) | ray(from, 1, ahead, 1);
        roles[Role::Knight as usize][from] = star(from, 1, 2, 1) | star(from, 2, 1, 1);
        roles[Role::Bishop as usize][from] = star(from, 1, 1, 7);
        roles[Role::Rook as usize][from] = star(from, 1, 0, 7);
        roles[Role::Queen as usize][from] = star(from, 1, 1, 7) | star(from, 1, 0, 7);
        roles[Role::King as usize][from] = star(from, 1, 1, 1) | star(from, 1, 0, 1);
        entry += 1;
    }
    table
};

/// By the square looked from and the blocker's: the squares that the blocker hides.
pub(super) static BEHIND: [[Squares; 64]; 64] = {
    let mut table = [[0; 64]; 64];
    let mut entry = 0;
    while entry < 64 * 64 {
        let (from, blocker) = (entry / 64, entry % 64);
        if let Some((files, rows)) = direction(from, blocker) {
            table[from][blocker] = ray(blocker, files, rows, 7);
        }
        entry += 1;
    }
    table
};

/// By two squares: those strictly between them.
pub(super) static BETWEEN: [[Squares; 64]; 64] = {
    let mut table = [[0; 64]; 64];
    let mut entry = 0;
    while entry < 64 * 64 {
        let (from, to) = (entry / 64, entry % 64);
        if let Some((files, rows)) = direction(from, to) {
            table[from][to] = ray(from, files, rows, 7) & ray(to, -files, -rows, 7);
        }
        entry += 1;
    }
    table
};

/// By symmetry and square: where it goes.
pub(super) static IMAGES: [[u8; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut entry = 0;
    while entry < 8 * 64 {
        let (symmetry, square) = (entry / 64, entry % 64);
        let mirrored = square ^ (7 * (symmetry & 1)) ^ (28 * (symmetry & 2));
        table[symmetry][square] = if symmetry & 4 == 0 { mirrored } else { mirrored % 8 * 8 + mirrored / 8 } as u8;
        entry += 1;
    }
    table
};
