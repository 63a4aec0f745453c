//! Real MPI jobs. Open MPI listens on every interface, so each job gets a network namespace with no way out.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};
use std::{env, fs};

use hindsolve_engine::{Cluster, Poser, Request};
use hindsolve_games::Game;
use hindsolve_games::chess::Chess;
use hindsolve_games::chomp::Ranks;
use hindsolve_storage::{Folder, Locking, Plan};
use hindsolve_tablebase::enumerate::by_index;
use hindsolve_tablebase::sieve::Layout;

use crate::support::{BINARY, Desk};
use crate::{runs_until, send};

/// A job in which each rank leaves its process's id in `pid.RANK`, its network's in `net.RANK`, and the segments that
/// it made in `made.RANK`.
fn job(desk: &Desk, ranks: usize, program: &str, arguments: &str) -> Command {
    job_on("", desk, ranks, program, arguments)
}

/// `hosts` is a script that may add to the job's network, and to the arguments of `mpirun`.
fn job_on(hosts: &str, desk: &Desk, ranks: usize, program: &str, arguments: &str) -> Command {
    const RANK: &str = "R=$OMPI_COMM_WORLD_RANK; echo $$ > pid.$R; readlink /proc/self/ns/net > net.$R
        HINDSOLVE_SEGMENT_TIMES=made.$R exec \"$0\" \"$@\"";
    let start =
        format!("ip link set lo up\n{hosts}\nexec timeout 120 mpirun --allow-run-as-root --oversubscribe \"$@\"");
    let is_root = fs::metadata(desk.path("")).unwrap().uid() == 0;
    let mut command = Command::new("unshare");
    command.args((!is_root).then_some("--map-root-user")).args(["--net", "--mount", "sh", "-ec", &start, "sh"]);
    command.args(["--bind-to", "none", "-n", &ranks.to_string(), "sh", "-c", RANK, program]);
    // Jobs that start together would race to make one session folder.
    command.args(arguments.split_whitespace()).current_dir(desk.path("")).env("TMPDIR", desk.path(""));
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn solve(desk: &Desk, ranks: usize, arguments: &str) -> Command {
    job(desk, ranks, BINARY, &format!("solve --cluster --threads 1 --format json {arguments}"))
}

/// Runs a job that must end with this status, and gives the one JSON object that it prints.
fn finish(mut job: Command, status: i32) -> serde_json::Value {
    let output = job.output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Gives how many segments rank 1 made in a job of two.
fn every_cluster_writes_the_plain_bytes(desk: &Desk, game: &str, victim: usize, resuming_ranks: usize) -> usize {
    desk.ok(&format!("solve {game} -o plain"));
    let mut shared = 0;
    for ranks in 1..=3 {
        assert_eq!(finish(solve(desk, ranks, &format!("{game} -o by{ranks}")), 0)["already_complete"], false);
        assert!(desk.contents(&format!("by{ranks}")) == desk.contents("plain"), "{game} on {ranks} ranks");
        if ranks == 2 {
            shared = fs::read_to_string(desk.path("made.1")).unwrap().lines().count();
        }
    }

    let begun = desk.path("killed").exists().then(|| desk.contents("killed"));
    // A kill that comes too late shows nothing, so the solve is then begun again.
    loop {
        let mut doomed = solve(desk, 3, &format!("{game} -o killed")).spawn().unwrap();
        if runs_until(&mut doomed, || !desk.segments("killed").is_empty()) {
            send("KILL", fs::read_to_string(desk.path(&format!("pid.{victim}"))).unwrap().trim());
        }
        let status = doomed.wait().unwrap().code();
        if !desk.path("killed/manifest").exists() {
            assert_eq!(status, Some(128 + 9), "the job ends by itself");
            break;
        }
        fs::remove_dir_all(desk.path("killed")).and_then(|()| fs::create_dir(desk.path("killed"))).unwrap();
        begun.iter().flatten().for_each(|(name, bytes)| fs::write(desk.path("killed").join(name), bytes).unwrap());
    }
    match resuming_ranks {
        0 => drop(desk.ok(&format!("solve {game} -o killed"))),
        ranks => drop(finish(solve(desk, ranks, &format!("{game} -o killed")), 0)),
    }
    assert!(desk.contents("killed") == desk.contents("plain"), "{game} after a kill");
    shared
}

#[test]
fn diagram() {
    assert!(every_cluster_writes_the_plain_bytes(&Desk::new(), "connect:6x5,k=3", 1, 2) > 0);
}

#[test]
fn a_book_leaves_no_scratch() {
    let (desk, book) = (Desk::new(), "connect:6x5,k=3 --keep-to 9");
    desk.ok(&format!("solve {book} -o plain"));
    finish(solve(&desk, 3, &format!("{book} -o shared")), 0);
    assert!(desk.contents("shared") == desk.contents("plain"));
    assert!(!desk.contents("shared").keys().any(|name| name.ends_with(".scratch")));
}

/// Only a huge bar has layers of several segments, so a small one's folders are begun with a plan that cuts finely:
/// a segment for each pair of first rows, and a step for each sum of their lengths.
#[test]
fn sieve() {
    const SIDE: u32 = 12;
    let ranks = Ranks::new(SIDE as usize, SIDE as usize).unwrap();
    let first_rank = |head: [u32; 2]| vec![ranks.rank(ranks.rows(), head.into_iter().filter(|&length| length > 0))];
    let step =
        |sum: u32| (sum.saturating_sub(SIDE)..=sum / 2).map(|second| first_rank([sum - second, second])).collect();
    let steps: Vec<Vec<Vec<u64>>> = (0..=2 * SIDE).map(step).collect();
    let usual = Request::new("chomp:12x12").pose(&Poser::builtin()).unwrap();
    let plan = Layout::record(Plan { choices: Vec::new(), ..usual.plan().unwrap() }, &ranks, &steps.concat())
        .with_choice("thin", [0])
        .with_choice("steps", steps.iter().map(|segments| segments.len() as u64));
    let desk = Desk::new();
    for folder in ["plain", "by1", "by2", "by3", "killed"] {
        Folder::claim(&desk.path(folder), &plan, Locking::NoLock).unwrap();
    }
    assert!(every_cluster_writes_the_plain_bytes(&desk, "chomp:12x12", 0, 2) > 0);
}

#[test]
fn enumerate_by_key() {
    assert!(every_cluster_writes_the_plain_bytes(&Desk::new(), "mnk:4x4,k=4", 2, 0) > 0);
}

/// Only a large ending has layers of several slices, so these folders are begun with a plan that cuts finely.
fn begin_in_slices(desk: &Desk, game: &str, folders: &[&str]) {
    let usual = Request::new(game).pose(&Poser::builtin()).unwrap();
    let layers = Chess::from_spec(&game.parse().unwrap()).unwrap().index().unwrap().layers();
    let plan =
        by_index::Layout::with_slices(layers, 1 << 12).record(Plan { choices: Vec::new(), ..usual.plan().unwrap() });
    for folder in folders {
        Folder::claim(&desk.path(folder), &plan, Locking::NoLock).unwrap();
    }
}

#[test]
fn enumerate_by_index() {
    let desk = Desk::new();
    begin_in_slices(&desk, "chess:KPvK", &["plain", "by1", "by2", "by3", "killed"]);
    assert!(every_cluster_writes_the_plain_bytes(&desk, "chess:KPvK", 0, 2) > 0);
}

/// Each host is a network namespace with a name of its own, on a bridge in the job's. So the ranks talk by TCP.
#[test]
fn three_hosts_share_a_layer_by_index() {
    const HOSTS: &str = r#"
        mount -t tmpfs none /run
        ip link add switch up type bridge
        ip address add 10.0.0.254/24 dev switch
        for n in 1 2 3; do
            ip netns add 10.0.0.$n
            ip link add port$n up master switch type veth peer name wire netns 10.0.0.$n
            ip -n 10.0.0.$n address add 10.0.0.$n/24 dev wire
            ip -n 10.0.0.$n link set wire up
            ip -n 10.0.0.$n link set lo up
        done
        echo 'host=$1; shift; exec ip netns exec $host unshare --uts sh -c "hostname host${host##*.}; $*"' > enter
        set -- --mca plm_rsh_agent "sh $PWD/enter" --mca plm_rsh_no_tree_spawn 1 --host 10.0.0.1,10.0.0.2,10.0.0.3 "$@"
    "#;
    let desk = Desk::new();
    begin_in_slices(&desk, "chess:KRvK", &["plain", "shared"]);
    desk.ok("solve chess:KRvK -o plain");
    finish(job_on(HOSTS, &desk, 3, BINARY, "solve chess:KRvK -o shared --cluster --threads 1 --format json"), 0);
    assert!(desk.contents("shared") == desk.contents("plain"));

    let of_ranks = |name: &str| [0, 1, 2].map(|rank| fs::read_to_string(desk.path(&format!("{name}.{rank}"))).unwrap());
    assert_eq!(BTreeSet::from(of_ranks("net")).len(), 3);
    assert!(of_ranks("made").iter().all(|made| made.contains("layer 0 round")), "{:?}", of_ranks("made"));
}

#[test]
fn the_leader_alone_reports_a_time_limit_a_finished_table_or_a_mistake() {
    let desk = Desk::new();
    assert_eq!(finish(solve(&desk, 2, "connect:5x4 --time-limit 0s"), 3)["kind"], "time_limit");
    desk.ok("solve connect:5x4");
    assert_eq!(finish(solve(&desk, 2, "connect:5x4"), 0)["already_complete"], true);
    assert_eq!(finish(solve(&desk, 2, "connect:5"), 2)["kind"], "bad_game");
}

/// Runs itself as a job of two, whose leader waits for a follower that panics.
#[test]
fn a_rank_that_panics_ends_the_job() {
    const AS_RANK: &str = "HINDSOLVE_TEST_AS_RANK";
    if env::var_os(AS_RANK).is_some() {
        let cluster = Cluster::join().unwrap();
        assert!(cluster.leads(), "the follower's panic");
        cluster.conclude(Ok(()));
        return;
    }
    let (desk, program) = (Desk::new(), env::current_exe().unwrap());
    let mut job = job(&desk, 2, program.to_str().unwrap(), "a_rank_that_panics_ends_the_job --nocapture");
    let output = job.env(AS_RANK, "1").output().unwrap();
    assert_eq!(output.status.code(), Some(101), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("the follower's panic"));
}
