//! A game file, and after a NUL one of its positions.
#![no_main]

use hindsolve_games::Game;
use hindsolve_games::file::FileGame;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let (file, typed) = text.split_once('\0').unwrap_or((&text, ""));
    let Ok(game) = FileGame::new(file) else { return };
    assert!(!game.guide().expect("a guide").rules().is_empty());
    let Ok(mut position) = game.parse_position(typed) else { return };
    for ply in 0..8 {
        assert_eq!(game.parse_position(&game.format_position(&position)), Ok(position));
        assert!(game.key_bits() > u128::BITS || game.position(game.key(&position)) == position);
        game.guide().expect("a guide").remark(&position);
        if game.outcome(&position).is_some() {
            break;
        }
        let mut moves = Vec::new();
        game.moves(&position, &mut moves);
        let chosen = moves[(input.len() + ply) % moves.len()];
        assert_eq!(game.parse_move(&position, &game.format_move(&position, chosen)), Ok(Some(chosen)));
        let after = game.play(&position, chosen);
        assert!(game.layer(&after) >= game.layer(&position));
        position = after;
    }
});
