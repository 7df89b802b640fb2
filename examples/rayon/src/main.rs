use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering};

use memrefc_rt::{Job, MemRef, ShapeError, Task};
use rayon::prelude::*;

mod kernel {
    include!(concat!(env!("OUT_DIR"), "/kernel.rs"));
}

static WAS_CALLED: AtomicBool = AtomicBool::new(false);

unsafe extern "C" fn on_rayon(_user: *mut c_void, task: Task, job: Job, chunks: i64) {
    WAS_CALLED.store(true, Ordering::Relaxed);
    // SAFETY: each chunk runs once, and all have ended when `for_each` returns.
    (0..chunks).into_par_iter().for_each(|chunk| unsafe { task(job, chunk) });
}

fn main() -> Result<(), ShapeError> {
    // SAFETY: no kernel is running yet.
    unsafe { kernel::memrefc_set_pool(Some(on_rayon), std::ptr::null_mut()) };
    let cells = vec![0.5; 512 * 512];
    // SAFETY: the call checks the shape.
    let product = unsafe { kernel::square(&MemRef::new(&cells, [512, 512])?) };
    let is_right = product.to_vec().iter().all(|&cell| cell == 128.0);
    println!("right: {is_right}, on rayon: {}", WAS_CALLED.load(Ordering::Relaxed));
    Ok(())
}
