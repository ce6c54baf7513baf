//! `cargo bench [-- NAME FLAGS]` runs the workloads of `talweg bench`, and all of them by default.

fn main() -> std::process::ExitCode {
    let given = std::env::args().skip(1).filter(|argument| argument != "--bench");
    talweg::run(["talweg", "bench"].map(String::from).into_iter().chain(given))
}
