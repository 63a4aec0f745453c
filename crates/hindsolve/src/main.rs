//! The `hindsolve` command.

fn main() -> std::process::ExitCode {
    hindsolve::run(hindsolve::Registry::builtin())
}
