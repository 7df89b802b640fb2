//! How many threads to use.

use super::memory::{MOST_THREADS, State, is_not_zero};
use super::system::System;
use super::{Pool, Routine};
use crate::lir::{Access, Build, Builder, IntCond, Op, Scalar, Symbol, Type, Value, Values};
use crate::target::{Environment, Format};

/// A mask for 8,192 CPUs, as many as Linux can have.
const MASK_WORDS: i64 = 128;
const PATH_BYTES: i64 = 1024;

impl Pool<'_> {
    /// `() -> threads`. Threads that race for the default all write the same.
    pub(super) fn add_thread_count(&mut self) -> Routine {
        let system = self.system;
        let default = self.local("default_threads", 0, |b, _, _| {
            let asked = threads_in_environment(b);
            Some(positive_or(b, asked, |b| available_cores(b, system)))
        });
        self.local("thread_count", 0, |b, state, _| {
            let chosen = state.get(b, State::CHOSEN_THREADS);
            let threads = positive_or(b, chosen, |b| {
                let known = state.get(b, State::DEFAULT_THREADS);
                positive_or(b, known, |b| {
                    let found = default.evaluate(b, &[]);
                    let found = b.with(Op::MaxS, found, 1);
                    state.set(b, State::DEFAULT_THREADS, found);
                    found
                })
            });
            Some(b.with(Op::MinS, threads, MOST_THREADS))
        })
    }
}

fn positive_or(b: &mut Builder, number: Value, mut otherwise: impl FnMut(&mut Builder) -> Value) -> Value {
    let is_positive = b.with(Op::Cmp(IntCond::Gt), number, 0);
    b.branch(is_positive, false, |b, is_positive| [if is_positive { number } else { otherwise(b) }][..].into())[0]
}

fn text(b: &mut Builder, text: &str) -> Value {
    b.address(Symbol::text(text.as_bytes()))
}

fn threads_in_environment(b: &mut Builder) -> Value {
    let (name, empty) = (text(b, "MEMREFC_THREADS"), text(b, ""));
    let setting = b.call_c("getenv", &[name], None, Some(Type::POINTER))[0];
    let is_set = is_not_zero(b, setting);
    let setting = b.select(is_set, setting, empty);
    let threads = b.call_c("atoi", &[setting], None, Some(Type::I32))[0];
    b.resize(threads, Scalar::I64, true)
}

fn available_cores(b: &mut Builder, system: System) -> Value {
    if system.format == Format::MachO {
        const SC_NPROCESSORS_ONLN: i64 = 58;
        let name = b.number(Type::I32, SC_NPROCESSORS_ONLN);
        return b.call_c("sysconf", &[name], None, Some(Type::I64))[0];
    }
    let (mask, mask_bytes) = (b.slot(8 * MASK_WORDS as u32, 8), b.i64(8 * MASK_WORDS));
    let zero = b.zero(Type::I32);
    b.call_c("memset", &[mask, zero, mask_bytes], None, None);
    if system.is_windows() {
        let (this_process, system_mask) = (b.i64(-1), b.slot(8, 8));
        b.call_c("GetProcessAffinityMask", &[this_process, mask, system_mask], None, None);
    } else {
        // That of this thread, which the workers inherit.
        b.call_c("sched_getaffinity", &[zero, mask_bytes, mask], None, None);
    }
    let (bounds, none) = ([b.i64(0), mask_bytes, b.i64(8)], b.i64(0));
    let cores = b.for_loop(bounds, &[none], |b, offset, cores| {
        let address = b.offset(mask, offset);
        let word = b.load(Type::I64, Access::raw(address, 0));
        let ones = b.apply(Op::CountOnes, &[word]);
        [b.add(cores[0], ones)][..].into()
    })[0];
    // Android logs each attempt of an app to read the cgroups' files.
    if system.is_windows() || system.environment == Environment::Android { cores } else { within_cgroups(b, cores) }
}

/// Version 2 has a limit at each level of the process's path. For version 1, a container shows its own at the top.
fn within_cgroups(b: &mut Builder, cores: Value) -> Value {
    let (quota, period) = (b.slot(8, 8), b.slot(8, 8));
    let limit = |b: &mut Builder, cores, read: &dyn Fn(&mut Builder)| {
        let zero = b.i64(0);
        [quota, period].into_iter().for_each(|number| b.store(zero, Access::raw(number, 0)));
        read(b);
        let [quota, period] = [quota, period].map(|number| b.load(Type::I64, Access::raw(number, 0)));
        let period = b.with(Op::MaxS, period, 1);
        let allowed = b.rounded_quotient(quota, period, true);
        let allowed = positive_or(b, allowed, |_| cores);
        b.apply(Op::MinS, &[cores, allowed])
    };
    let cores = limit(b, cores, &|b| {
        for (name, number) in [("quota", quota), ("period", period)] {
            let path = text(b, &format!("/sys/fs/cgroup/cpu/cpu.cfs_{name}_us"));
            with_file(b, path, |b, file| scan(b, "fscanf", file, "%lld", &[number]));
        }
    });

    let (group, buffer) = (b.slot(PATH_BYTES as u32, 1), b.slot(2 * PATH_BYTES as u32, 1));
    let (end_of_text, list) = (b.zero(Scalar::I8.into()), text(b, "/proc/self/cgroup"));
    b.store(end_of_text, Access::raw(group, 0));
    with_file(b, list, |b, file| {
        b.do_while(&[], |b, _| {
            let room = b.number(Type::I32, PATH_BYTES);
            let line = b.call_c("fgets", &[buffer, room, file], None, Some(Type::POINTER))[0];
            let has_line = is_not_zero(b, line);
            b.when(has_line, |b| scan(b, "sscanf", line, "0::%[^\n]", &[group]));
            (has_line, Values::new())
        });
    });
    b.do_while(&[cores], |b, cores| {
        let (room, format) = (b.i64(2 * PATH_BYTES), text(b, "/sys/fs/cgroup%s/cpu.max"));
        b.call_c("snprintf", &[buffer, room, format, group], Some(3), None);
        let read =
            |b: &mut Builder| with_file(b, buffer, |b, file| scan(b, "fscanf", file, "%lld %lld", &[quota, period]));
        let cores = limit(b, cores[0], &read);
        let slash = b.number(Type::I32, b'/'.into());
        let last_slash = b.call_c("strrchr", &[group, slash], None, Some(Type::POINTER))[0];
        let has_parent = is_not_zero(b, last_slash);
        b.when(has_parent, |b| b.store(end_of_text, Access::raw(last_slash, 0)));
        (has_parent, [cores][..].into())
    })[0]
}

fn with_file(b: &mut Builder, path: Value, read: impl FnOnce(&mut Builder, Value)) {
    let mode = text(b, "re");
    let file = b.call_c("fopen", &[path, mode], None, Some(Type::POINTER))[0];
    let exists = is_not_zero(b, file);
    b.when(exists, |b| {
        read(b, file);
        b.call_c("fclose", &[file], None, None);
    });
}

fn scan(b: &mut Builder, function: &str, source: Value, format: &str, into: &[Value]) {
    let format = text(b, format);
    b.call_c(function, &[&[source, format], into].concat(), Some(2), None);
}
