//! A malformed table may hold any key of the right width, even one that no position has.

use crate::{Game, Key, chomp, connect, dots, kalah, mnk, nim, takeaway};

/// Does what counting, exporting and verifying do with a stored key.
fn unpack_any_key<G: Game>(spec: &str) {
    let (game, mut random) = (G::from_spec(&spec.parse().unwrap()).unwrap(), fastrand::Rng::with_seed(1));
    for _ in 0..2000 {
        let position = game.position(Key(random.u128(..1 << game.key_bits())));
        let (mut others, mut moves) = (Vec::new(), Vec::new());
        game.symmetric_images(&position, &mut others);
        if game.outcome(&position).is_none() {
            game.moves(&position, &mut moves);
        }
        others.extend(moves.iter().map(|&chosen| game.play(&position, chosen)));
        for position in others.iter().chain([&position]) {
            std::hint::black_box((game.canonical_key(position), game.layer(position)));
            assert!(!game.format_position(position).is_empty(), "{spec}");
        }
    }
}

macro_rules! cases {
    ($($name:ident: $game:ty = $($spec:literal),+;)+) => {
        $(#[test]
        fn $name() {
            [$($spec),+].into_iter().for_each(unpack_any_key::<$game>);
        })+
    };
}

cases! {
    of_mnk: mnk::Mnk = "mnk:3x3,k=3", "mnk:5x4,k=4";
    of_connect: connect::Connect = "connect:4x4", "connect:5x3,cylinder";
    of_chomp: chomp::Chomp = "chomp:4x5";
    of_dots: dots::Dots = "dots:2x2";
    of_kalah: kalah::Kalah = "kalah:3x2";
    of_nim: nim::Nim = "nim:3+4+5";
    of_takeaway: takeaway::Takeaway = "takeaway:21";
}
