mod jitter;

fn main() -> std::process::ExitCode {
    let source = include_str!("jitter.rs");
    runner::main(runner::Registry::builtin().with_sampler::<jitter::Jitter>(source))
}
