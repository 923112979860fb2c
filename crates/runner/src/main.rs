// Fits allocate and free large buffers all the time, which the system allocator hands back to the kernel.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    runner::main(runner::Registry::builtin())
}
