//! The flags.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ErrorKind};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, ValueHint};

use crate::options::Options;

const EXAMPLES: &str = "\
Examples:
  memrefc model.mlir                               write model.o
  memrefc model.mlir --header model.h              and its declarations for C and C++
  memrefc model.mlir --cpu native --emit shared    write a shared library for this machine
  memrefc model.mlir --target aarch64-linux-gnu    compile for another machine
  memrefc run program.mlir                         compile @main and run it
  memrefc run model.mlir -e f --input x.npy        call @f on an array, and print its results";

/// Compiles MLIR to native object files.
#[derive(Parser)]
#[command(name = "memrefc", version = version(), after_help = EXAMPLES, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, disable_help_subcommand = true)]
#[command(args_override_self = true)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// The MLIR file, or `-` for standard input
    #[arg(value_name = "IN", required_unless_present = "listing", conflicts_with = "listing")]
    #[arg(value_hint = ValueHint::FilePath)]
    pub source: Option<PathBuf>,

    /// Where to write, or `-` for standard output [default: IN's stem, with the kind's extension]
    #[arg(short, value_name = "OUT")]
    pub output: Option<PathBuf>,

    /// What to write. `ir` is the bufferized module, as MLIR; `schedule` is each loop nest, with what is done to it
    #[arg(long, value_name = "KIND", default_value = "obj")]
    pub emit: Kind,

    /// Also write a header for C and C++, and give every public function an `_mlir_ciface_` wrapper
    #[arg(long, value_name = "FILE")]
    pub header: Option<PathBuf>,

    #[command(flatten)]
    pub flags: Flags,

    /// Print the ops that compile, one a line
    #[arg(long, group = "listing", help_heading = "Listings")]
    pub list_ops: bool,

    /// Print the targets and their CPUs
    #[arg(long, group = "listing", help_heading = "Listings")]
    pub list_targets: bool,

    /// Print a completion script
    #[arg(long, value_name = "SHELL", group = "listing", help_heading = "Listings")]
    pub completions: Option<clap_complete::Shell>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Compile a function for this machine, and call it
    Run(Run),
}

#[derive(Args)]
#[command(args_override_self = true)]
pub(super) struct Run {
    /// The MLIR file, or `-` for standard input
    #[arg(value_name = "IN", value_hint = ValueHint::FilePath)]
    pub source: PathBuf,

    /// The next argument: a NumPy file, or a number
    #[arg(long = "input", value_name = "X.npy", allow_hyphen_values = true)]
    pub inputs: Vec<PathBuf>,

    /// Where to write the next result [default: print them]
    #[arg(long = "output", value_name = "Y.npy")]
    pub outputs: Vec<PathBuf>,

    /// Shared libraries that define what the source only declares; may be repeated
    #[arg(long, value_name = "LIB,...", value_delimiter = ',', value_hint = ValueHint::FilePath)]
    pub shared_libs: Vec<PathBuf>,

    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Kind {
    Obj,
    Exe,
    Shared,
    Static,
    Ir,
    Schedule,
    Lir,
    Clif,
    Asm,
}

#[derive(Args)]
pub(super) struct Flags {
    /// 0 compiles soonest; 1, 2 and 3 all optimize
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2", hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(["0", "1", "2", "3"]).try_map(|level| level.parse::<u8>()))]
    level: u8,

    /// The machine to compile for [default: this one's kind]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,

    /// The CPU whose instructions may be used, or `native` [default: any CPU; for `run`, native]
    #[arg(long, value_name = "NAME")]
    cpu: Option<String>,

    /// Regroup float arithmetic and fuse multiplies with adds
    #[arg(long)]
    fast_math: bool,

    /// Share large loops among threads, one a core or as MEMREFC_THREADS says
    #[arg(long)]
    pub parallel: bool,

    /// Add line tables for debuggers and profilers
    #[arg(short = 'g')]
    debug_info: bool,

    /// Stop the program at an access out of bounds, and like mistakes, naming the place
    #[arg(long)]
    check_bounds: bool,

    /// The width of `index` [default: as the module's dlti.dl_spec says, or else 64]
    #[arg(long, value_name = "BITS")]
    #[arg(value_parser = PossibleValuesParser::new(["32", "64"]).try_map(|bits| bits.parse::<u32>()))]
    index_bits: Option<u32>,

    /// Leave routines such as printMemrefF32 undefined
    #[arg(long)]
    no_runtime: bool,

    /// Take each part between `// -----` lines as a module
    #[arg(long)]
    split_input_file: bool,

    /// Give a symbol and its wrapper another name; may be repeated
    #[arg(long, value_name = "OLD=NEW", value_parser = rename)]
    rename: Vec<(String, String)>,

    /// The C compiler that links executables and shared libraries [default: cc, or the target's gcc]
    #[arg(long, value_name = "CC", value_hint = ValueHint::CommandName)]
    pub linker: Option<PathBuf>,

    /// The function that `run` or an executable calls
    #[arg(short, value_name = "NAME", default_value = "main", value_parser = symbol)]
    pub entry: String,

    /// The most threads to use [default: one a core]
    #[arg(short, value_name = "N")]
    jobs: Option<NonZero<usize>>,

    /// Print each stage's time and the peak memory
    #[arg(long)]
    pub timings: bool,

    /// Print what the optimizer did with each loop nest
    #[arg(long)]
    pub remarks: bool,

    /// Give each kernel a random legal schedule, to test the optimizer
    #[arg(long, hide = true, value_name = "SEED")]
    pub random_schedules: Option<u64>,
}

impl Arguments {
    /// Exits if they do not parse.
    pub fn of(words: impl IntoIterator<Item = OsString>) -> Self {
        Self::try_parse_from(words).unwrap_or_else(|error| match error.get(ContextKind::InvalidSubcommand) {
            // Clap takes any word after IN for a subcommand.
            Some(word) if error.kind() == ErrorKind::ArgumentConflict => {
                let message = format!("unexpected argument '{word}': there is one IN, and `run` has to come first");
                Self::command().error(ErrorKind::UnknownArgument, message).exit()
            }
            _ => error.exit(),
        })
    }
}

impl Flags {
    pub fn options(&self, source: &Path) -> Options {
        Options {
            in_place: true,
            file_name: if is_standard_stream(source) { "<stdin>".into() } else { source.display().to_string() },
            optimize: self.level > 0,
            target: self.target.clone(),
            cpu: self.cpu.clone(),
            fast_math: self.fast_math,
            parallel: self.parallel,
            debug_info: self.debug_info,
            check_bounds: self.check_bounds,
            index_bits: self.index_bits,
            runtime: !self.no_runtime,
            split_input_file: self.split_input_file,
            c_wrappers: false,
            renames: self.rename.clone(),
            shared_libraries: Vec::new(),
            schedule_seed: self.random_schedules,
            explain: self.remarks,
            print_ir: false,
            threads: self.jobs,
        }
    }
}

pub(super) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// It may be written as in MLIR, with an `@`.
fn symbol(text: &str) -> Result<String, &'static str> {
    let name = text.strip_prefix('@').unwrap_or(text);
    if name.is_empty() { Err("expected a name") } else { Ok(name.into()) }
}

fn rename(text: &str) -> Result<(String, String), &'static str> {
    let (old, new) = text.split_once('=').ok_or("expected OLD=NEW")?;
    Ok((symbol(old)?, symbol(new)?))
}

fn version() -> &'static str {
    format!("{} (Cranelift {})", env!("CARGO_PKG_VERSION"), crate::codegen::CRANELIFT_VERSION).leak()
}
