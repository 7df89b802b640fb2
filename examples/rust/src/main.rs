use memrefc_rt::{MemRef, ShapeError};

mod kernel {
    include!(concat!(env!("OUT_DIR"), "/kernel.rs"));
}

fn main() -> Result<(), ShapeError> {
    let matrix = MemRef::new(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], [2, 3])?;
    // SAFETY: the kernel takes a matrix of any shape.
    let rows = unsafe { kernel::row_sums(&matrix) };
    println!("rows {:?}", rows.to_vec());

    let array = ndarray::array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];
    // SAFETY: as above.
    let columns = unsafe { kernel::row_sums(&array.t().into()) };
    println!("columns {}", columns.view());
    Ok(())
}
