//! What differs between systems and between instruction sets.

use std::sync::Arc;

use super::memory::{Seat, State, is_not_zero, is_zero};
use crate::lir::{Build, Builder, IntCond, Op, Scalar, Signature, Symbol, Type, Value, Values};
use crate::target::{Environment, Format, Isa, Target};

/// That of a main thread on Linux, since the source's own loops may run on a worker.
const STACK_BYTES: i64 = 8 << 20;
/// Enough for a `sigset_t` or a `pthread_attr_t` of any libc.
const OPAQUE_BYTES: u32 = 128;

#[derive(Clone, Copy)]
pub(super) struct System {
    isa: Isa,
    pub environment: Environment,
    pub format: Format,
}

impl System {
    pub fn of(target: &Target) -> Self {
        Self { isa: target.isa, environment: target.environment, format: target.format }
    }

    pub fn is_windows(self) -> bool {
        self.format == Format::Coff
    }

    fn call(self, b: &mut Builder, posix: &str, windows: &str, args: &[Value]) {
        b.call_c(if self.is_windows() { windows } else { posix }, args, None, None);
    }

    /// Not zero. A handler of `pthread_atfork` would outlive `dlclose` on macOS, so a `fork` is noticed by this.
    pub fn process(self, b: &mut Builder) -> Value {
        if self.is_windows() {
            return b.i64(1);
        }
        let process = b.call_c("getpid", &[], None, Some(Type::I32))[0];
        b.resize(process, Scalar::I64, false)
    }

    /// Windows' locks and conditions start as zeros.
    pub fn initialize(self, b: &mut Builder, posix: &str, object: Value) {
        if !self.is_windows() {
            let defaults = b.i64(0);
            b.call_c(posix, &[object, defaults], None, None);
        }
    }

    pub fn with_lock(self, b: &mut Builder, state: State, inside: impl FnOnce(&mut Builder)) {
        let mutex = state.address(b, State::MUTEX);
        self.call(b, "pthread_mutex_lock", "AcquireSRWLockExclusive", &[mutex]);
        inside(b);
        self.call(b, "pthread_mutex_unlock", "ReleaseSRWLockExclusive", &[mutex]);
    }

    /// With the lock held. It may return unasked.
    pub fn wait(self, b: &mut Builder, state: State, seat: Seat) {
        let mut args = vec![seat.address(b, Seat::CONDITION), state.address(b, State::MUTEX)];
        if self.is_windows() {
            let (for_ever, exclusive) = (b.number(Type::I32, -1), b.zero(Type::I32));
            args.extend([for_ever, exclusive]);
        }
        self.call(b, "pthread_cond_wait", "SleepConditionVariableSRW", &args);
    }

    pub fn wake(self, b: &mut Builder, state: State, seat: Seat) {
        self.with_lock(b, state, |b| {
            let condition = seat.address(b, Seat::CONDITION);
            self.call(b, "pthread_cond_signal", "WakeConditionVariable", &[condition]);
        });
    }

    pub fn give_way(self, b: &mut Builder) {
        self.call(b, "sched_yield", "SwitchToThread", &[]);
    }

    /// For 50 microseconds, or on Windows a millisecond.
    pub fn nap(self, b: &mut Builder) {
        let time = b.number(Type::I32, if self.is_windows() { 1 } else { 50 });
        self.call(b, "usleep", "Sleep", &[time]);
    }

    /// Gives whether it has started.
    pub fn start_thread(self, b: &mut Builder, seat: Seat, function: Value, argument: Value) -> Value {
        let (null, stack_bytes) = (b.i64(0), b.i64(STACK_BYTES));
        if self.is_windows() {
            const STACK_SIZE_PARAM_IS_A_RESERVATION: i64 = 0x10000;
            let flags = b.number(Type::I32, STACK_SIZE_PARAM_IS_A_RESERVATION);
            let args = [null, stack_bytes, function, argument, flags, null];
            let handle = b.call_c("CreateThread", &args, None, Some(Type::POINTER))[0];
            return is_not_zero(b, handle);
        }
        let (attributes, handle) = (b.slot(OPAQUE_BYTES, 16), seat.address(b, Seat::HANDLE));
        b.call_c("pthread_attr_init", &[attributes], None, None);
        b.call_c("pthread_attr_setstacksize", &[attributes, stack_bytes], None, None);
        let error = self.without_signals(b, |b| {
            b.call_c("pthread_create", &[handle, attributes, function, argument], None, Some(Type::I32))[0]
        });
        b.call_c("pthread_attr_destroy", &[attributes], None, None);
        is_zero(b, error)
    }

    /// A thread that starts here leaves the program's signals to the program's threads, but for faults and profiling.
    fn without_signals(self, b: &mut Builder, inside: impl FnOnce(&mut Builder) -> Value) -> Value {
        let (set_mask, bus) = if self.format == Format::MachO { (3, 10) } else { (2, 7) };
        let [illegal, trap, arithmetic, segment, profile] = [4, 5, 8, 11, 27];
        let (blocked, before) = (b.slot(OPAQUE_BYTES, 16), b.slot(OPAQUE_BYTES, 16));
        b.call_c("sigfillset", &[blocked], None, None);
        for signal in [illegal, trap, bus, arithmetic, segment, profile] {
            let signal = b.number(Type::I32, signal);
            b.call_c("sigdelset", &[blocked, signal], None, None);
        }
        let (set_mask, null) = (b.number(Type::I32, set_mask), b.i64(0));
        b.call_c("pthread_sigmask", &[set_mask, blocked, before], None, None);
        let result = inside(b);
        b.call_c("pthread_sigmask", &[set_mask, before, null], None, None);
        result
    }

    /// Keeps the workers from outliving their code. `atexit` in a library also runs at its `dlclose`. On Windows a
    /// join would deadlock there, so the library is never unloaded.
    pub fn before_unloading(self, b: &mut Builder, stop_workers: Value) {
        if self.is_windows() {
            const PIN_FROM_ADDRESS: i64 = 1 | 4;
            let (flags, module) = (b.number(Type::I32, PIN_FROM_ADDRESS), b.slot(8, 8));
            b.call_c("GetModuleHandleExA", &[flags, stop_workers, module], None, None);
        } else {
            b.call_c("atexit", &[stop_workers], None, None);
        }
    }

    /// Tells the core that this is a spin.
    pub fn pause(self, b: &mut Builder) {
        match self.isa {
            Isa::X86_64 => self.run(b, &[0xf3, 0x90], &[]),
            // isb, since `yield` does nothing on most cores
            Isa::Aarch64 => self.run(b, &words([0xd503_3fdf]), &[]),
            Isa::Riscv64 => self.run(b, &words([0x0100_000f]), &[]),
            Isa::S390x => {}
        }
    }

    /// Stores the rounding and denormal modes in a word. `fegetenv` would need libm.
    pub fn save_float_mode(self, b: &mut Builder, to: Value) {
        let code = match self.isa {
            // stmxcsr [argument]; fnstcw [argument + 4]
            Isa::X86_64 => vec![0x0f, 0xae, 0x18 | self.x86_argument(), 0xd9, 0x78 | self.x86_argument(), 4],
            // mrs x1, fpcr; str w1, [x0]
            Isa::Aarch64 => words([0xd53b_4401, 0xb900_0001]),
            // frrm t0; sw t0, 0(a0)
            Isa::Riscv64 => words([0x0020_22f3, 0x0055_2023]),
            // stfpc 0(%r2)
            Isa::S390x => vec![0xb2, 0x9c, 0x20, 0x00],
        };
        self.run(b, &code, &[to]);
    }

    pub fn load_float_mode(self, b: &mut Builder, from: Value) {
        let code = match self.isa {
            // ldmxcsr [argument]; fldcw [argument + 4]
            Isa::X86_64 => vec![0x0f, 0xae, 0x10 | self.x86_argument(), 0xd9, 0x68 | self.x86_argument(), 4],
            // ldr w1, [x0]; msr fpcr, x1
            Isa::Aarch64 => words([0xb940_0001, 0xd51b_4401]),
            // lw t0, 0(a0); fsrm t0
            Isa::Riscv64 => words([0x0005_2283, 0x0022_9073]),
            // lfpc 0(%r2)
            Isa::S390x => vec![0xb2, 0x9d, 0x20, 0x00],
        };
        self.run(b, &code, &[from]);
    }

    /// The number of `rcx` or `rdi`.
    fn x86_argument(self) -> u8 {
        if self.is_windows() { 1 } else { 7 }
    }

    fn run(self, b: &mut Builder, code: &[u8], args: &[Value]) {
        let back = match self.isa {
            Isa::X86_64 => vec![0xc3],
            Isa::Aarch64 => words([0xd65f_03c0]),
            Isa::Riscv64 => words([0x0000_8067]),
            Isa::S390x => vec![0x07, 0xfe],
        };
        let signature = Arc::new(Signature::new(b.types_of(args), []));
        b.call(Some(Symbol::MachineCode([code, &back].concat().into())), signature, args);
    }

    /// Tests up to `limit` times, and gives whether the test held. Now and then other threads get the core.
    pub fn spin_until(self, b: &mut Builder, limit: i64, test: impl FnOnce(&mut Builder) -> Value) -> Value {
        const SPINS_A_TURN: i64 = 256;
        let inits = [b.i64(0), b.bool(false)];
        b.do_while(&inits, |b, carried| {
            let (holds, spins) = (test(b), b.with(Op::Add, carried[0], 1));
            let (fails, has_time) = (b.not(holds), b.with(Op::Cmp(IntCond::Lt), spins, limit));
            let again = b.and(fails, has_time);
            b.when(again, |b| {
                self.pause(b);
                let into_turn = b.with(Op::And, spins, SPINS_A_TURN - 1);
                let is_over = is_zero(b, into_turn);
                b.when(is_over, |b| self.give_way(b));
            });
            (again, Values::from_slice(&[spins, holds]))
        })[1]
    }
}

fn words<const N: usize>(instructions: [u32; N]) -> Vec<u8> {
    instructions.into_iter().flat_map(u32::to_le_bytes).collect()
}
