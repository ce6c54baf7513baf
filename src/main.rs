//! The `talweg` program.

fn main() -> std::process::ExitCode {
    talweg::run(std::env::args_os())
}
