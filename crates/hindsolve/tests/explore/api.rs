//! The HTTP API gives what the command line gives.

use serde_json::{Value, json};

use crate::client::{Response, Served};
use crate::support::Desk;

fn connect_and_chomp() -> (Desk, Served) {
    let desk = Desk::new();
    desk.ok("solve connect:4x4,k=3 --distance -o c.hs");
    desk.ok("solve chomp:4x5 -o bar");
    let served = Served::new(&desk, "c.hs bar/");
    (desk, served)
}

#[test]
fn tables_are_listed_on_loopback_under_names_of_their_own() {
    let desk = Desk::new();
    desk.ok("solve tictactoe -o one/t.hs");
    desk.ok("solve nim:2+3 -o two/t");
    let served = Served::new(&desk, "one/t.hs two/t takeaway:1000000000000000000,take=1-3");
    assert!(served.address.starts_with("127.0.0.1:"));

    let tables = served.get("/tables").json()["tables"].take();
    let mut info = desk.json("info one/t.hs");
    info["name"] = json!("t");
    assert_eq!([&tables[0], &served.get("/tables/t").json()], [&info; 2]);
    assert_eq!([&tables[1]["name"], &tables[1]["game"]], ["t-2", "nim:2+3"]);
    assert_eq!(served.get("/tables/nim:2+3").json()["name"], "t-2");
    let by_theorem = served.get(&format!("/tables/{}/query", tables[2]["name"].as_str().unwrap())).json();
    assert_eq!([&by_theorem["position"], &by_theorem["value"]], ["1000000000000000000", "loss"]);
}

#[test]
fn a_query_has_the_json_of_the_command() {
    let (desk, served) = connect_and_chomp();
    for (path, command) in [
        ("c/query", "c.hs"),
        ("c/query?position=", "c.hs"),
        ("c.hs/query?position=2231&line=false", "c.hs 2231"),
        ("c/query?position=12121", "c.hs 12121"),
        ("c/query?line&position=14", "c.hs 14 --line"),
        ("bar/query?position=5%2C5,3&line=true", "bar 5,5,3 --line"),
    ] {
        assert_eq!(served.get(&format!("/tables/{path}")).json(), desk.json(&format!("query {command}")), "{path}");
    }
}

#[test]
fn a_batch_has_the_rows_of_the_command_however_it_is_sent() {
    let (desk, served) = connect_and_chomp();
    for (table, positions) in [("c.hs", ["22", "11111", "start", "12121"]), ("bar", ["5,5,3", "x", "1", "0"])] {
        for (moves, flag) in [(true, ""), (false, "--no-moves")] {
            let command = format!("query {table} --batch - --format json {flag}");
            let rows = json!({ "answers": desk.feed(&command, positions.join("\n").as_bytes()).objects() });
            let path = format!("/tables/{table}/batch");
            assert_eq!(served.post(&path, &json!({ "positions": positions, "moves": moves })).json(), rows);
            for body in [json!(positions).to_string(), format!("\u{feff}{}\r\n\n# end", positions.join("\r\n"))] {
                assert_eq!(served.post(&format!("{path}?moves={moves}"), &body).json(), rows);
            }
        }
    }
    assert_eq!(served.post("/tables/c/batch", "").json(), json!({ "answers": [] }));
}

#[test]
fn solve_gives_a_score_for_each_column_and_100_for_a_full_one() {
    let (desk, served) = connect_and_chomp();
    for played in ["", "2222", "1423"] {
        let mut scores = vec![json!(100); 4];
        for ranked in desk.json(&format!("query c.hs {played}"))["moves"].as_array().unwrap() {
            scores[ranked["move"].as_str().unwrap().parse::<usize>().unwrap() - 1] = ranked["score"].clone();
        }
        assert_eq!(served.get(&format!("/solve?pos={played}&_=1")).json(), json!({ "pos": played, "score": scores }));
    }
    assert_eq!(served.get("/solve?pos=2222").json()["score"][1], 100);
    // The fifth stone of 16 wins: (16 + 2 - 5) / 2.
    assert_eq!(served.get("/solve?pos=1212").json()["score"][0], 6);
    served.get("/solve?pos=12121").refused(400, "already won");
    served.get("/solve").refused(400, "pos");
    served.get("/solve?pos=1&table=bar").refused(400, "--distance");
}

#[test]
fn solve_needs_to_be_told_which_of_several_tables() {
    let desk = Desk::new();
    desk.ok("solve connect:4x3 --distance -o wide");
    desk.ok("solve connect:3x4 --distance --from 2 -o late");
    desk.ok("solve connect:3x3 -o plain");
    let served = Served::new(&desk, "wide late plain");
    served.get("/solve?pos=2").refused(400, "one of wide, late");
    assert_eq!(served.get("/solve?pos=2&table=late").json()["score"], json!([0, 0, 0]));
    served.get("/solve?pos=&table=late").refused(400, "");
    served.get("/solve?pos=2&table=plain").refused(400, "--distance");
    served.get("/solve?pos=2&table=other").refused(404, "other");
    Served::new(&desk, "plain").get("/solve?pos=2").refused(400, "none is served");
}

#[test]
fn a_wrong_request_is_told_its_cause() {
    let (_desk, served) = connect_and_chomp();
    served.get("/tables/c/query?position=11111").refused(400, "full");
    served.get("/tables/c/query?position=%ff%00").refused(400, "");
    served.get("/tables/bar/query?position=9,9").refused(400, "9");
    served.get("/tables/c/query?pos=11").refused(400, "`pos`");
    served.get("/tables/c/query?line=maybe").refused(400, "maybe");
    served.get("/tables/d/query").refused(404, "the tables are c, bar");
    served.get("/tables/c/batch").refused(405, "GET");
    served.post("/tables/c/batch", r#"{"positions":[11]}"#).refused(400, "expected a string");
    served.post("/tables/d/batch", "11").refused(404, "\"d\"");
}

#[test]
fn a_request_cannot_name_a_file() {
    let (desk, served) = connect_and_chomp();
    desk.ok("solve tictactoe -o private.hs");
    let absolute = desk.path("private.hs").to_str().unwrap().replace('/', "%2F");
    for name in ["private.hs", "tictactoe", "..%2Fprivate.hs", "c.hs%2F..%2Fprivate.hs", "%ff", &absolute] {
        served.get(&format!("/tables/{name}/query")).refused(404, "no table");
        served.get(&format!("/solve?pos=1&table={name}")).refused(404, "no table");
    }
    for path in ["/c.hs/plan", "/../c.hs/plan", "/tables/c/plan"] {
        served.get(path).refused(404, "nothing is served");
    }
}

#[test]
fn a_move_is_best_as_often_as_its_skill_says() {
    let desk = Desk::new();
    let served = Served::new(&desk, "nim:7");
    let ask = |parameters: &str| served.get(&format!("/tables/nim-7/move?{parameters}"));
    // Of the seven moves, only taking the whole heap wins.
    let best = served.get("/tables/nim-7/query").json()["best_move"].clone();
    assert_eq!(ask("").json(), json!({ "move": best, "after": "0" }));
    assert_eq!(ask("position=0").json(), json!({ "move": null, "after": null }));
    for (skill, expected) in [(0.0, 15..45), (0.5, 90..140), (1.0, 200..201)] {
        let moves = || Vec::from_iter((0..200).map(|seed| ask(&format!("skill={skill}&seed={seed}")).json()));
        let count = moves().iter().filter(|chosen| chosen["move"] == best).count();
        assert!(expected.contains(&count), "{count} best moves at {skill}");
    }
    let seeded = |seed| ask(&format!("skill=0&seed={seed}")).body;
    assert!((0..20).all(|seed| seeded(seed) == seeded(seed)));
    assert!((0..40).any(|_| ask("skill=0").body != ask("skill=0").body));
    for (parameters, cause) in
        [("skill=70", "0 to 1"), ("skill=NaN", "0 to 1"), ("seed=-1", "seed"), ("skil=0", "skil")]
    {
        ask(parameters).refused(400, cause);
    }
}

#[test]
fn other_origins_are_let_in_only_when_asked() {
    let desk = Desk::new();
    assert!(!Served::new(&desk, "nim:2").get("/tables").head.contains("access-control"));
    let served = Served::new(&desk, "nim:2 --allow-origin https://example.org");
    let description = served.get("/openapi.json").json();
    let paths = description["paths"].as_object().unwrap().keys().map(|path| path.replace("{name}", "nim-2"));
    for path in paths.chain(["/tables/nim-2/view", "/openapi.json", "/tables/none"].map(str::to_owned)) {
        let preflight =
            Response::read(served.begin_with("OPTIONS", &path, "Access-Control-Request-Headers: x-app", ""));
        assert!(preflight.status == 204 && preflight.head.contains("allow-headers: x-app"), "{path}: {preflight:?}");
        for response in [served.get(&path), preflight] {
            assert!(response.head.contains("access-control-allow-origin: https://example.org"), "{response:?}");
        }
    }
}

#[test]
fn lines_that_may_have_been_joined_are_refused() {
    let (_desk, served) = connect_and_chomp();
    let post = |media_type: &str, body| {
        Response::read(served.begin_with("POST", "/tables/c/batch", &format!("Content-Type: {media_type}"), body))
    };
    for media_type in ["application/x-www-form-urlencoded", "Application/JSON; charset=utf-8", "multipart/form-data"] {
        post(media_type, "1122").refused(400, "--data-binary @FILE -H 'Content-Type: text/plain'");
        assert_eq!(post(media_type, r#"["11","22"]"#).json()["answers"][1]["position"], "22");
    }
    assert_eq!(post("text/plain", "11\n22").json()["answers"][1]["position"], "22");
}

/// An `include` with no leading slash also matches folders of that name in node_modules.
#[test]
fn the_servers_package_takes_only_its_own_folders() {
    let manifest = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../serve/Cargo.toml")).unwrap();
    let included: Vec<String> =
        serde_json::from_str(manifest.lines().find_map(|line| line.strip_prefix("include = ")).unwrap()).unwrap();
    assert!(included.iter().all(|pattern| pattern.starts_with('/')), "{included:?}");
}

#[test]
fn the_openapi_description_has_the_paths_and_fields_that_are_served() {
    let (_desk, served) = connect_and_chomp();
    let description = served.get("/openapi.json").json();
    for (path, operations) in description["paths"].as_object().unwrap() {
        let path = path.replace("{name}", "c").replace("/solve", "/solve?pos=");
        let response = if operations["get"].is_object() { served.get(&path) } else { served.post(&path, "[]") };
        assert_eq!(response.status, 200, "{path}");
    }
    let conforms = |object: &Value, name: &str| {
        let (schema, fields) = (&description["components"]["schemas"][name], object.as_object().unwrap());
        assert!(fields.keys().all(|field| schema["properties"][field].is_object()), "{name}: {object}");
        assert!(
            schema["required"].as_array().unwrap().iter().all(|field| fields.contains_key(field.as_str().unwrap()))
        );
    };
    let answer = served.get("/tables/c/query?line").json();
    conforms(&answer, "Answer");
    conforms(&answer["moves"][0], "Move");
    conforms(&served.get("/tables/c").json(), "Table");

    // Fields that only some games have are in the command line's schema, which another test holds to the answers.
    let schema = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/output.schema.json"));
    let schema: Value = serde_json::from_str(&schema.unwrap()).unwrap();
    let not_served = ["line", "ply", "played", "table", "table_bytes", "seconds", "already_complete", "error", "kind"];
    let not_served = [&not_served[..], &["best_moves", "good_moves"]].concat();
    for (printed, name) in [("answer", "Answer"), ("move", "Move"), ("info", "Table")] {
        for field in schema["$defs"][printed]["properties"].as_object().unwrap().keys() {
            let is_described = description["components"]["schemas"][name]["properties"][field].is_object();
            assert!(is_described || not_served.contains(&field.as_str()), "{name} lacks {field}");
        }
    }
}

#[test]
fn with_no_arguments_the_tables_in_the_current_folder_are_served() {
    let desk = Desk::new();
    for command in ["solve nim:3+4", "solve connect:4x4 -o four", "pack four -o small.hspack", "solve nim:2 -o bad"] {
        desk.ok(command);
    }
    desk.ok("pack connect:7x7 --keep-to 2 -o seven.hspack");
    std::fs::write(desk.path("bad/plan"), "spoilt").unwrap();
    std::fs::write(desk.path("Main.hs"), "main = return ()").unwrap();
    std::fs::create_dir(desk.path("photos")).unwrap();
    let served = Served::new(&desk, "");
    let listed = served.get("/tables").json();
    let names: Vec<_> = listed["tables"].as_array().unwrap().iter().map(|table| &table["name"]).collect();
    assert_eq!(names, ["connect-7x6", "bad", "four", "nim-3+4", "seven", "small", "connect-8x6", "hex-6x6"]);
    assert_eq!(served.get("/tables/connect:7x7").json()["name"], "seven");
    served.get("/tables/bad/query").refused(500, "plan");
    assert_eq!(served.get("/tables/small/query").json(), desk.json("query four start"));
    assert_eq!(Served::new(&desk, "connect:7x6").get("/tables").json()["tables"][0]["name"], "connect-7x6");
    // One position that the book lists, and one that is searched.
    for position in ["4453", "444444333333111111777777"] {
        let answer = served.get(&format!("/tables/connect-7x6/query?position={position}")).json();
        assert_eq!(answer, desk.json(&format!("query connect:7x6 {position}")));
    }
}

#[test]
fn only_a_table_as_deep_and_with_distances_takes_the_place_of_the_built_in_book() {
    for (pack, expected, choice) in [
        (Some("--keep-to 4 --no-distance -o connect-7x6.hspack"), &["built-in", "connect-7x6"][..], ""),
        (Some("--keep-to 2 -o tiny.hspack"), &["connect-7x6", "tiny"], "&table=connect-7x6"),
        (None, &["mine"], ""),
    ] {
        let desk = Desk::new();
        if let Some(pack) = pack {
            desk.ok(&format!("pack connect:7x6 {pack}"));
        } else {
            let book = concat!(env!("CARGO_MANIFEST_DIR"), "/../book-connect-7x6/connect-7x6.hspack");
            std::fs::copy(book, desk.path("mine.hspack")).unwrap();
        }
        let served = Served::new(&desk, "");
        let listed = served.get("/tables").json();
        let names = Vec::from_iter(listed["tables"].as_array().unwrap().iter().map(|table| &table["name"]));
        assert_eq!(names, [expected, &["connect-7x7", "connect-8x6", "hex-6x6"]].concat());
        assert_eq!(served.get(&format!("/solve?pos={choice}")).json()["score"], json!([-2, -1, 0, 1, 0, -1, -2]));
    }
}
