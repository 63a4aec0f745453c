//! docs/output.schema.json describes every field that is printed, and none that is not.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Desk;

/// Checks a value against its schema, and adds each field that it has to `seen`, as `answer.moves`.
fn check(all: &Value, schema: &Value, name: &str, value: &Value, seen: &mut BTreeSet<String>) {
    if let Some(path) = schema["$ref"].as_str() {
        return check(all, all.pointer(&path[1..]).unwrap(), path.rsplit('/').next().unwrap(), value, seen);
    }
    let fits = |kind: &Value| match kind.as_str().unwrap() {
        "null" => value.is_null(),
        "boolean" => value.is_boolean(),
        "integer" => value.is_i64(),
        "number" => value.is_number(),
        "string" => value.is_string(),
        "array" => value.is_array(),
        _ => value.is_object(),
    };
    assert!(!schema.is_null(), "the schema lacks {name}");
    assert!(schema["type"].as_array().map_or_else(|| fits(&schema["type"]), |kinds| kinds.iter().any(fits)), "{name}");
    value.as_array().into_iter().flatten().for_each(|item| check(all, &schema["items"], name, item, seen));
    for (key, field) in value.as_object().filter(|_| schema["properties"].is_object()).into_iter().flatten() {
        seen.insert(format!("{name}.{key}"));
        check(all, &schema["properties"][key], &format!("{name}.{key}"), field, seen);
    }
}

#[test]
fn the_schema_has_the_fields_that_are_printed() {
    let all: Value = serde_json::from_str(include_str!("../../../../docs/output.schema.json")).unwrap();
    let (desk, mut seen) = (Desk::new(), BTreeSet::new());
    for (name, request, input) in [
        ("answer", "solve connect:4x4,k=3 --distance -o t", ""),
        ("answer", "solve connect:4x4,k=3 --keep-to 2 -o book", ""),
        ("answer", "solve hex:2x2 --method saturate -o hex", ""),
        ("answer", "query t 4341 --line", ""),
        ("answer", "query kalah:3x2", ""),
        ("answer", "query nim:3+4", ""),
        ("answer", "query chess:KRvK --batch -", "7k/8/5K2/8/8/8/8/R7 w KQ -\n8/8/8 w"),
        ("answer", "query chess:KRvK,fifty 7k/8/5K2/8/8/8/8/R7_w", ""),
        ("answer", "sample t -n 2", ""),
        ("answer", "export t --moves --limit 2", ""),
        ("review", "review t -", "23114\n9"),
        ("review", "review kalah:3x2 -", "1"),
        ("review_total", "review t - --total", "23114\n9"),
        ("balance", "stats t kalah:2x1 --games 3", ""),
        ("verify", "verify t --against -", "12 0"),
        ("info", "info t", ""),
        ("stats", "stats book", ""),
        ("stats", "stats kalah:2x1", ""),
        ("stats", "stats hex", ""),
        ("stats", "stats chomp:2x2 --bars", ""),
        ("stats", "stats chess:KRvK", ""),
    ] {
        for printed in desk.feed(&format!("{request} --format json"), input.as_bytes()).objects() {
            check(&all, &all["$defs"][name], name, &printed, &mut seen);
        }
    }
    for (name, schema) in all["$defs"].as_object().unwrap() {
        for key in schema["properties"].as_object().into_iter().flat_map(|fields| fields.keys()) {
            assert!(seen.contains(&format!("{name}.{key}")), "nothing printed {name}.{key}");
        }
    }
}
