//! The flags, JSON fields, CSV columns and routes of each release, as the lists beside this file give them.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::client::Served;
use crate::support::Desk;

const INPUT: &[u8] = b"position,expected\n22,win\n9,win\n";

/// Adds a word such as `.moves[].value:string` for each field. Any field may be `null`, which is the bare path.
fn add_fields(value: &Value, path: &str, fields: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(object) => {
            return object.iter().for_each(|(key, it)| add_fields(it, &format!("{path}.{key}"), fields));
        }
        Value::Array(items) => {
            items.iter().for_each(|item| add_fields(item, &format!("{path}[]"), fields));
            ":list"
        }
        Value::Null => "",
        Value::Bool(_) => ":bool",
        Value::Number(_) => ":number",
        Value::String(_) => ":string",
    };
    fields.extend([path.to_owned(), format!("{path}{kind}")]);
}

fn json_fields(lines: &str) -> BTreeSet<String> {
    let mut fields = BTreeSet::new();
    for value in serde_json::Deserializer::from_str(lines).into_iter() {
        add_fields(&value.unwrap(), "", &mut fields);
    }
    fields
}

#[test]
fn every_released_flag_field_column_and_route_is_still_there() {
    let desk = Desk::new();
    fs::write(desk.path("in.csv"), INPUT).unwrap();
    fs::write(desk.path("plan.toml"), "[[solve]]\ngame = \"tictactoe\"\n").unwrap();
    check(&desk, include_str!("outputs.txt"), "c k");
    fs::write(desk.path("games.txt"), "2211\n9\n").unwrap();
    check(&desk, include_str!("outputs-19a3b11.txt"), "c k p");
}

fn check(desk: &Desk, list: &str, served: &str) {
    let mut server = None;
    let lines: Vec<&str> = list.lines().filter(|line| !line.starts_with('#')).collect();
    assert!(lines.len().is_multiple_of(2));
    for &[request, released] in lines.as_chunks().0 {
        let released = released.trim();
        let now = match request.splitn(3, ' ').collect::<Vec<_>>()[..] {
            ["GET", path] => json_fields(&server.get_or_insert_with(|| Served::new(desk, served)).get(path).body),
            ["POST", path, body] => json_fields(&server.as_ref().unwrap().post(path, body).body),
            _ if request.ends_with("--help") => {
                let help = desk.ok(request);
                // Only where a line defines them: one flag's text may name another.
                let lines = help.lines().map(|line| line.split([' ', ',']).filter(|word| !word.is_empty()));
                let defined = lines.flat_map(|words| words.take_while(|word| word.starts_with('-')));
                let aliases = help.split(['[', ']']).filter_map(|part| part.strip_prefix("alias")?.rsplit(' ').next());
                let words = help.split(|it: char| !it.is_alphanumeric() && it != '-').filter(|it| !it.starts_with('-'));
                defined.chain(aliases).chain(words).map(str::to_owned).collect()
            }
            _ if request.ends_with("json") => json_fields(&desk.run(request).out),
            _ => {
                let out = desk.run(request).out;
                let header = format!("{},", out.lines().next().unwrap_or_default());
                assert!(header.starts_with(&format!("{released},")), "{request}: {header}");
                continue;
            }
        };
        let lost: Vec<&str> = released.split(' ').filter(|word| !now.contains(*word)).collect();
        assert!(lost.is_empty(), "{request} has lost {lost:?}");
    }
}
