//! Ctrl-C and SIGTERM. The first asks a run to stop and write what it has; a later one ends it.

use std::sync::Mutex;
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
enum State {
    Running,
    Interrupted(Instant),
    NothingToLose,
}

static STATE: Mutex<State> = Mutex::new(State::Running);

fn update(change: impl FnOnce(State) -> State) -> State {
    let mut state = STATE.lock().expect("nothing panics while holding the lock");
    *state = change(*state);
    *state
}

pub fn listen() {
    update(|_| State::Running);
    let react = |state| match state {
        State::Running => State::Interrupted(Instant::now()),
        // `timeout` and Slurm signal a process and then its group, which is still one request.
        State::Interrupted(since) if since.elapsed() < Duration::from_secs(1) => state,
        _ => std::process::exit(1),
    };
    // This fails only if an earlier run in this process has set the same handler.
    ctrlc::set_handler(move || _ = update(react)).ok();
}

pub fn interrupted() -> bool {
    matches!(update(|state| state), State::Interrupted(_))
}

/// Every cell is in the cache, so from now on the first signal ends the process.
pub fn nothing_to_lose() {
    update(|state| if matches!(state, State::Running) { State::NothingToLose } else { state });
}
