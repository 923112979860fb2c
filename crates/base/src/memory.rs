//! Refuses work that memory cannot hold, before an allocation aborts or the system ends the process.

use crate::{Result, refuse};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Asking the system would cost work of so few bytes more than the work does.
const TRIFLE: u64 = 16_000_000;

/// Refuses `what` if it needs more `bytes` than this process can still get, and suggests `cure`.
pub fn require(bytes: u64, what: &str, cure: &str) -> Result<()> {
    if bytes <= TRIFLE {
        return Ok(());
    }
    let available = available();
    if bytes > available {
        refuse!(
            "{what} needs about {} of memory, and {} is available; {cure}",
            describe(bytes),
            describe(available)
        );
    }
    Ok(())
}

/// How many of `jobs`, of so many `bytes` each, fit in memory together.
pub fn room_for(jobs: usize, bytes: u64) -> usize {
    if bytes <= TRIFLE {
        return jobs;
    }
    jobs.min(usize::try_from(available() / bytes).unwrap_or(jobs))
}

/// The bytes that this process can still get: the least of what the machine with its swap, the
/// container and `ulimit` leave. It is `u64::MAX` on a system that does not say.
pub fn available() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    if system.total_memory() == 0 {
        return u64::MAX;
    }
    let machine = system.available_memory() + system.free_swap();
    // The container's own count of free memory leaves out its file cache, which gives way.
    let container =
        system.cgroup_limits().map(|group| group.total_memory.saturating_sub(group.rss));
    let own = address_space().map(|limit| room_within(limit, &mut system));
    container.into_iter().chain(own).fold(machine, u64::min)
}

#[cfg(unix)]
fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|limit| getrlimit(limit).current).min()
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}

/// What is usable under a limit on address space. The process's virtual size cannot tell, since it
/// counts what the allocator has reserved and will hand out again.
fn room_within(limit: u64, system: &mut System) -> u64 {
    const CODE_AND_STACKS: u64 = 100_000_000;
    /// The allocator reserves up to this much at a time, and a large buffer may not fit in the gaps.
    const ARENA: u64 = 1 << 30;
    let resident = sysinfo::get_current_pid().ok().and_then(|pid| {
        let memory = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
        system.process(pid).map(sysinfo::Process::memory)
    });
    let left = limit.saturating_sub(resident.unwrap_or(0) + CODE_AND_STACKS);
    left - ARENA.min(left / 2)
}

/// As in `870 MB` or `2.9 GB`.
pub fn describe(bytes: u64) -> String {
    match bytes as f64 / 1e6 {
        megabytes if megabytes < 999.5 => format!("{megabytes:.0} MB"),
        megabytes => format!("{:.1} GB", megabytes / 1e3),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_gives_both_amounts_and_the_cure() {
        assert_eq!(require(20_000_000, "sorting", "sort less"), Ok(()));
        let message = require(5 * 10_u64.pow(15), "sorting", "sort less").unwrap_err().to_string();
        assert!(
            message.starts_with("sorting needs about 5000000.0 GB of memory, and "),
            "{message}"
        );
        assert!(message.ends_with("B is available; sort less"), "{message}");
    }
}
