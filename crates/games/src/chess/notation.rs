//! Finding the FEN in what people paste: a game's tags, a board's address, an engine's command or a line of EPD.

use percent_encoding::percent_decode_str;

use super::geometry::Role;
use super::{Position, epd, fen, san};
use crate::Annotation;
use crate::text::quoted;
use crate::text::tags::Tagged;

/// The names that games' tags and boards' addresses give to the rules of chess, in small letters, without the word "chess".
const OUR_RULES: [&str; 6] = ["", "standard", "normal", "classical", "orthodox", "fromposition"];
/// Those of Chess960, which is chess once nobody can castle.
const SHUFFLED: [&str; 4] = ["960", "fischerandom", "fischerrandom", "frc"];
/// The variants that an analysis board's address may name before its FEN.
const OTHER_RULES: [&str; 7] =
    ["antichess", "atomic", "crazyhouse", "horde", "kingofthehill", "racingkings", "threecheck"];

pub(super) fn parse(text: &str) -> Result<(Position, Annotation), String> {
    if let Some(game) = Tagged::read(text) {
        let has_rights =
            game.fen()?.split_whitespace().nth(2).is_some_and(|rights| rights.starts_with(char::is_alphabetic));
        let is_ours = |name: &str| {
            let name = name.to_lowercase().replace([' ', '-', '_'], "").replace("chess", "");
            OUR_RULES.contains(&name.as_str()) || SHUFFLED.contains(&name.as_str()) && !has_rights
        };
        game.require("Variant", is_ours, "standard chess with no castling")?;
        let (position, mut annotation) = parse_line(game.fen()?)?;
        annotation.notes.extend(game.note());
        Ok((position, annotation))
    } else if text.contains(char::is_whitespace) {
        parse_line(text)
    } else {
        parse_line(&percent_decode_str(&in_address(text)?.replace('+', " ")).decode_utf8_lossy())
    }
}

/// The FEN of an address: its `fen` parameter, or the end of its path. Any other text is given back.
fn in_address(text: &str) -> Result<&str, String> {
    let (path, parameters) = text.split_once(['?', '#']).unwrap_or((text, ""));
    if !path.contains("://") && !path.split('/').next().is_some_and(|host| host.contains('.') && host.len() > 8) {
        return Ok(text);
    }
    if let Some(variant) = text.split(['/', '=', '&']).find(|part| OTHER_RULES.contains(&part.to_lowercase().as_str()))
    {
        return Err(format!("is of the variant {}, and the tables are of standard chess", quoted(variant)));
    }
    let parameter = parameters.split(['&', '#', '?']).find_map(|pair| pair.strip_prefix("fen="));
    let path = path.trim_end_matches('/');
    let last_eight = path.rmatch_indices('/').nth(7).map(|(at, _)| &path[at + 1..]);
    let encoded = path.rsplit('/').next().filter(|last| last.to_ascii_lowercase().contains("%2f"));
    parameter.or(encoded).or(last_eight).ok_or_else(|| "is an address with no FEN in it".to_owned())
}

/// A FEN, and after it the operations of EPD or the moves of an engine's `position` command.
fn parse_line(text: &str) -> Result<(Position, Annotation), String> {
    let text = ["position ", "fen ", "FEN ", "FEN:", "Fen:"]
        .into_iter()
        .fold(text, |text, word| text.strip_prefix(word).map_or(text, str::trim_start));
    let (mut position, mut annotation, rest) = fen::parse(text)?;
    let Some(moves) = rest.strip_prefix("moves") else {
        epd::read(rest, &mut annotation)?;
        return Ok((position, annotation));
    };
    for (name, number) in moves.split_whitespace().zip(1..) {
        let refuse = |cause: &str| format!("has {} for move {number}, which {cause}", quoted(name));
        let chosen = san::parse(&position, name).map_err(|cause| refuse(&cause))?;
        let chosen = chosen.ok_or_else(|| refuse("is not legal there"))?;
        let is_quiet =
            san::role_on(&position, chosen.from) != Some(Role::Pawn) && san::role_on(&position, chosen.to).is_none();
        annotation.quiet_plies = annotation.quiet_plies.map(|plies| if is_quiet { plies.saturating_add(1) } else { 0 });
        position = position.play(chosen);
    }
    Ok((position, annotation))
}
