//! Ranges in a game's name: `connect:4..6x4..5` is six games.

/// The most solves in one plan.
pub(super) const MOST_SOLVES: usize = 10_000;

/// A range of two numbers or more, and the text before it.
struct Range {
    head: String,
    first: u64,
    count: u64,
}

/// Every name that `pattern` stands for, each made only when it is asked for. Both ends of a range count, and the
/// last range runs fastest.
pub(super) fn expand(pattern: &str) -> Result<impl Iterator<Item = String>, String> {
    let (mut ranges, mut text, mut names, mut rest) = (Vec::new(), String::new(), 1, pattern);
    while let Some((before, after)) = rest.split_once("..") {
        let (before, after) = (before.trim_end(), after.strip_prefix('=').unwrap_or(after).trim_start());
        let (head, first) = before.split_at(before.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let (last, tail) = after.split_at(after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len()));
        let (Ok(first), Ok(last)) = (first.parse::<u64>(), last.parse::<u64>()) else {
            return Err(format!("{pattern:?} needs a whole number on each side of \"..\", as in connect:4..6x5"));
        };
        if first > last {
            return Err(format!("the range {first}..{last} is empty; write {last}..{first}"));
        }
        if last - first >= MOST_SOLVES as u64 / names {
            return Err(format!("{pattern:?} is more than {MOST_SOLVES} games, the most in one plan"));
        }
        text += head;
        match last - first + 1 {
            1 => text += &first.to_string(),
            count => ranges.push(Range { head: std::mem::take(&mut text), first, count }),
        }
        (names, rest) = (names * (last - first + 1), tail);
    }
    text += rest;
    Ok((0..names).map(move |number| {
        let mut stride = names;
        let parts = ranges.iter().map(|Range { head, first, count }| {
            stride /= count;
            format!("{head}{}", first + number / stride % count)
        });
        parts.collect::<String>() + &text
    }))
}

#[cfg(test)]
mod tests {
    use super::expand;

    #[test]
    fn ranges_multiply_and_keep_the_text_around_them() {
        let all = |pattern| expand(pattern).unwrap().collect::<Vec<_>>();
        assert_eq!(all("mnk:9..10x3..3,k=2 ..= 3"), ["mnk:9x3,k=2", "mnk:9x3,k=3", "mnk:10x3,k=2", "mnk:10x3,k=3"]);
        assert_eq!(all("takeaway:21,take=1-3"), ["takeaway:21,take=1-3"]);
        assert_eq!(all("chomp:1..100x1..100").len(), 10_000);
        for bad in ["a:..4", "a:4..", "a:5..4", "a:1..2..3", "a:1..100x0..100", "a:0..18446744073709551615", "é..é"] {
            assert!(expand(bad).is_err(), "{bad}");
        }
    }
}
