use crate::support::Desk;

#[test]
fn sizes_are_predicted_within_a_factor_of_two_and_nothing_is_written() {
    let desk = Desk::new();
    for game in ["connect:5x5", "chomp:12x12"] {
        let estimate = desk.json(&format!("estimate {game} -o table"));
        assert!(!desk.path("table").exists());
        assert!(estimate["fits"] == true && estimate["seconds"].is_number(), "{estimate}");
        let solved = desk.json(&format!("solve {game}"));
        let ratio = estimate["table_bytes"].as_f64().unwrap() / solved["table_bytes"].as_f64().unwrap();
        assert!((0.5..=2.0).contains(&ratio), "{game}: {ratio}");
    }
}

#[test]
fn what_cannot_fit_is_told_and_then_refused() {
    let desk = Desk::new();
    for request in ["chomp:32x32", "takeaway:1000000000000000000"] {
        let estimate = desk.json(&format!("estimate {request}"));
        assert_eq!(estimate["fits"], false, "{estimate}");
        assert_eq!(desk.run(&format!("solve {request} -o table")).status, Some(1));
        assert!(!desk.path("table").exists());
    }
    assert!(desk.ok("estimate chomp:32x32").contains("Extrapolated"));
    desk.fails("estimate connect:7", 2, "two numbers");
}
