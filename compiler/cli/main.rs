fn main() -> std::process::ExitCode {
    memrefc::command_line()
}
