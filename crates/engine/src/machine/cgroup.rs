//! The memory that Linux's control groups leave to a process. `sysinfo` knows neither `memory.high` nor nested groups.

use std::fs;
use std::path::Path;

/// The number after a label, in one of Linux's lists of figures.
pub(super) fn figure(list: &str, label: &str) -> Option<u64> {
    list.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next()?.parse().ok())
}

/// The names that one version of control groups uses.
struct Version {
    folder: &'static str,
    /// Past `memory.high` a process is not killed, but all but stopped.
    limits: &'static [&'static str],
    /// The lines of `memory.stat` for what is in use. Cached files are left out, as the kernel takes them back.
    held: [&'static str; 2],
}

const FIRST: Version =
    Version { folder: "memory", limits: &["memory.limit_in_bytes"], held: ["total_rss ", "total_shmem "] };
const SECOND: Version = Version { folder: "", limits: &["memory.max", "memory.high"], held: ["anon ", "shmem "] };

/// The least that is left in any of `groups`, as /proc/self/cgroup lists them, or in a group above one.
pub(super) fn room(groups: &str, mount: &Path) -> Option<u64> {
    let rooms = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let version = match controllers {
            "" => SECOND,
            _ if controllers.split(',').any(|name| name == "memory") => FIRST,
            _ => return None,
        };
        let folders = Path::new(group.trim_start_matches('/')).ancestors();
        folders.filter_map(|group| version.room(&mount.join(version.folder).join(group))).min()
    });
    rooms.min()
}

impl Version {
    fn room(&self, group: &Path) -> Option<u64> {
        let read = |file: &str| fs::read_to_string(group.join(file)).unwrap_or_default();
        let limit: u64 = self.limits.iter().filter_map(|file| read(file).trim().parse().ok()).min()?;
        let use_now = read("memory.stat");
        Some(limit.saturating_sub(self.held.iter().filter_map(|label| figure(&use_now, label)).sum()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_less_what_is_in_use_counts() {
        let mount = tempfile::tempdir().unwrap();
        let write = |file: &str, text: &str| {
            fs::create_dir_all(mount.path().join(file).parent().unwrap()).unwrap();
            fs::write(mount.path().join(file), text).unwrap();
        };
        let room = |groups| room(groups, mount.path());
        write("job/step/memory.max", "max\n");
        assert_eq!(room("0::/job/step\n"), None);
        write("job/step/memory.high", "9000\n");
        assert_eq!(room("0::/job/step\n"), Some(9000));
        write("job/memory.max", "10000\n");
        write("job/memory.stat", "anon_thp 7\nanon 3000\nfile 6000\nshmem 500\n");
        assert_eq!(room("0::/job/step\n"), Some(6500));

        // A container sees its own group as the root, under its host's name for it.
        write("memory/memory.limit_in_bytes", "4000\n");
        write("memory/memory.stat", "rss 1\ntotal_rss_huge 2\ntotal_rss 5000\n");
        assert_eq!(room("3:cpu:/job\n2:blkio,memory:/docker/a1\n"), Some(0));
    }
}
