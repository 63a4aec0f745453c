//! What this machine has: cores, memory, disk and speed.

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Instant;

/// The cores that this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The cores of the whole host, whichever of them this process may use.
pub(crate) fn host_cores() -> usize {
    let listed = fs::read_to_string("/proc/stat").unwrap_or_default();
    listed.lines().filter(|line| line.starts_with("cpu")).skip(1).count().max(cores())
}

/// The memory that this process could take, container limits included. Where the system does not tell, 8 GiB.
pub fn available_memory() -> u64 {
    let system = kilobytes("/proc/meminfo", "MemAvailable:").unwrap_or(8 << 30);
    container_limit().map_or(system, |limit| limit.min(system))
}

/// The anonymous memory that this process has resident now, where the system tells.
pub fn anonymous_memory() -> Option<u64> {
    kilobytes("/proc/self/status", "RssAnon:")
}

/// The free space of the file system that holds, or would hold, this path.
pub fn free_disk(path: &Path) -> Option<u64> {
    let path = std::path::absolute(path).ok()?;
    fs4::available_space(path.ancestors().find(|folder| folder.exists())?).ok()
}

/// How many times longer this machine's cores take than those that the estimates were fitted on (AMD EPYC, Zen 4).
/// Measured once, in about a millisecond, as the best of many short runs, so that a busy moment does not count.
pub fn slowness() -> f64 {
    const REFERENCE_SECONDS: f64 = 1.115e-5;
    static MEASURED: OnceLock<f64> = OnceLock::new();
    *MEASURED.get_or_init(|| {
        let mut table = vec![1; 1 << 9];
        (0..100).map(|_| time_hashing(&mut table)).fold(f64::INFINITY, f64::min) / REFERENCE_SECONDS
    })
}

/// Times a chain of multiplications and dependent loads, which is what the solvers' inner loops are made of.
fn time_hashing(table: &mut [u32]) -> f64 {
    let start = Instant::now();
    let (mut state, mut left, shift) = (1u64, 1u32 << 12, 64 - table.len().ilog2());
    while left > 0 {
        let slot = &mut table[(state >> shift) as usize];
        state = (state ^ u64::from(*slot)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        *slot = left;
        left -= 1;
    }
    black_box(state);
    start.elapsed().as_secs_f64()
}

fn kilobytes(file: &str, label: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    let figure = text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?;
    figure.parse::<u64>().ok()?.checked_mul(1024)
}

/// The tightest limit of this process's control group and those above it, in either version of cgroups.
fn container_limit() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group: &Path| fs::read_to_string(Path::new(root).join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
    });
    limits.min()
}
