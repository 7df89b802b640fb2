//! However the command ends, `make` gets back the tokens that it gave.

use crate::Shell;

/// Runs `script` under a jobserver with three tokens. The file `left` gets a dot, and those that are there after it.
fn under_jobserver(script: &str) -> Shell {
    // A small source would get no second thread.
    let padding = "// padding\n".repeat(1000);
    let shell = Shell::with("f.mlir", format!("{padding}func.func @main(%x: f32) {{ return }}\n"));
    shell.write("bad.mlir", format!("{padding}func.func"));
    shell.run(&format!(
        "mkfifo tokens; exec 7<>tokens; printf abc >&7
        export MAKEFLAGS=\"-j4 --jobserver-auth=fifo:$PWD/tokens\"
        {script}
        printf . >&7; dd bs=16 count=1 <&7 > left"
    ));
    shell
}

fn sorted(mut tokens: Vec<u8>) -> String {
    tokens.sort_unstable();
    String::from_utf8(tokens).unwrap()
}

#[test]
fn after_success_and_after_an_error() {
    for script in ["memrefc f.mlir -j4", "if memrefc bad.mlir -j4; then exit 1; fi"] {
        assert_eq!(sorted(under_jobserver(script).read("left")), ".abc");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn after_a_signal() {
    for (name, number) in [("TERM", 15), ("HUP", 1), ("INT", 2), ("QUIT", 3)] {
        // The command holds the tokens while it waits for its argument, which never ends.
        let shell = under_jobserver(&format!(
            "mkfifo x.npy status; ulimit -c 0
            (exec 8> x.npy; printf . >&7; dd bs=16 count=1 <&7 > during; kill -{name} $(cat pid); cat status > ended) &
            sh -c 'echo $$ > pid; exec env --default-signal memrefc run f.mlir -j4 --input x.npy' || echo $? > status
            wait"
        ));
        assert_eq!(shell.read("during"), b".");
        assert_eq!(shell.read("ended"), format!("{}\n", 128 + number).as_bytes());
        assert_eq!(sorted(shell.read("left")), ".abc");
    }
}
