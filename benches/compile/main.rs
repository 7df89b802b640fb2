//! How fast each stage of the compiler is. `cargo bench --bench compile -- parse` picks some.

mod inputs;

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use memrefc::Options;

use inputs::Input;

const CODE_SIZES: [usize; 2] = [20, 200];
const WEIGHT_SIZES: [usize; 2] = [100_000, 1_000_000];

const MACHINES: [(&str, &str); 4] =
    [("x86_64", "x86-64-v3"), ("aarch64", "armv8-a"), ("riscv64", "rv64gcv"), ("s390x", "z14")];

fn stages(criterion: &mut Criterion) {
    let (code, weights) = (code(), WEIGHT_SIZES.map(inputs::weights));
    // One thread, so that the figures are of work done.
    let options = Options::new().threads(1);
    for stage in ["parse", "verify", "lower", "optimize"] {
        measure(criterion, stage, &code, &options, stage);
    }
    for stage in ["parse", "write"] {
        measure(criterion, stage, &weights, &options, stage);
    }
    for (isa, cpu) in MACHINES {
        let options = options.clone().target(format!("{isa}-linux-gnu")).cpu(cpu);
        measure(criterion, &format!("codegen-{isa}"), &code, &options, "codegen");
    }
}

fn code() -> Vec<Input> {
    [inputs::functions, inputs::nests].into_iter().flat_map(|generate| CODE_SIZES.map(generate)).collect()
}

/// A stage needs those before it, so every iteration is a whole compile, of which one stage's time counts.
fn measure(criterion: &mut Criterion, name: &str, inputs: &[Input], options: &Options, stage: &str) {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    for input in inputs {
        let by_bytes = stage == "parse" || input.kind == "weights";
        let time = || {
            let times = memrefc::time_stages(input.text.as_bytes(), options).unwrap();
            times.into_iter().find(|&(name, _)| name == stage).expect("the stage has run").1
        };
        group.throughput(if by_bytes {
            Throughput::Bytes(input.text.len() as u64)
        } else {
            Throughput::Elements(input.ops())
        });
        group.bench_function(BenchmarkId::new(input.kind, input.size), |bencher| {
            bencher.iter_custom(|iterations| (0..iterations).map(|_| time()).sum());
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = stages
}
criterion_main!(benches);
