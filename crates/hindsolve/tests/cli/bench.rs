//! The `bench` command's report. How fast anything is belongs in the benchmarks.

use std::fs;

use crate::support::Desk;

#[test]
fn a_run_reports_every_method_and_compares_with_an_earlier_one() {
    let desk = Desk::new();
    let mut command = desk.command("bench --quick --runs 2 --work-dir . --format json");
    let printed = command.env("HINDSOLVE_INSTRUCTIONS", "portable").output().unwrap();
    let mut old: serde_json::Value = serde_json::from_slice(&printed.stdout).unwrap();
    assert!(old["instructions"] == "portable" && old["runs"] == 2 && old["results"][1]["spread"].is_number(), "{old}");
    for figure in ["book_bytes", "pack_seconds", "probe_seconds", "search_seconds", "search_spread"] {
        assert!(old["book"][figure].as_f64().unwrap() > 0.0, "{old}");
    }
    assert!(desk.contents(".").is_empty());
    let results = old["results"].as_array().unwrap();
    assert_eq!(
        results.iter().map(|r| &r["method"]).collect::<Vec<_>>(),
        ["diagram", "sieve", "enumerate", "enumerate"]
    );
    for result in results {
        assert!(
            result["work"].as_u64().unwrap() > 0 && result["warm_probe_seconds"].as_f64().unwrap() > 0.0,
            "{result}"
        );
    }
    let counted =
        desk.json("stats connect:5x4")["total"].as_object().unwrap().values().map(|n| n.as_u64().unwrap()).sum::<u64>();
    assert_eq!(results[0]["positions"], counted);

    old["results"][0]["table_bytes"] = (2 * results[0]["table_bytes"].as_u64().unwrap()).into();
    // Earlier releases wrote none of these.
    old.as_object_mut().unwrap().retain(|field, _| !["instructions", "runs", "book"].contains(&field.as_str()));
    fs::write(desk.path("old.json"), format!("\u{feff}{old}\r\n")).unwrap();
    let text = desk.ok("bench --quick --compare old.json");
    assert!(text.lines().find(|line| line.contains("Table")).unwrap().contains("-50% from"), "{text}");
    fs::write(desk.path("other.json"), "{}").unwrap();
    desk.fails("bench --compare other.json", 2, "not the JSON of `bench`");
}
