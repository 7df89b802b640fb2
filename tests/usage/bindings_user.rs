//! A program of its own, which `bindings.rs` compiles.

use std::panic::catch_unwind;

use memrefc_rt::{MemRef, MemRefMut};

include!(concat!(env!("OUT_DIR"), "/both.rs"));

fn main() {
    let (square, mut copy) = (MemRef::new(&[1.0, 2.0, 3.0, 4.0], [2, 2]).unwrap(), [0.0; 4]);
    // SAFETY: the functions have a meaning for any arguments of their types.
    unsafe {
        assert_eq!(r#move(&square, &mut MemRefMut::new(&mut copy, [2, 2]).unwrap()), 1.0);
        assert_eq!(copy, [1.0, 2.0, 3.0, 4.0]);

        let (small, mut copied, z, flag) = mixed(&[7, 8][..].into(), [1.5, -2.0]);
        copied.as_mut().as_mut_slice().unwrap()[0] = 9;
        assert_eq!((small, copied.to_vec(), z, flag), (-3, vec![9, 8], [1.5, -2.0], true));

        assert_eq!(MemRef::from_raw(borrowed()).to_vec(), globals::table.as_flattened());
        assert_eq!(rank(&mut MemRefMut::new(&mut copy, [1, 2, 2]).unwrap()), 3);
        assert_eq!([is_odd(255), is_odd(254)], [true, false]);
        assert_eq!(second(&MemRef::strided(&copy, 1, [2], [2]).unwrap()), 4.0);
        assert_eq!(smooth(&[4.0, 8.0, 4.0][..].into()).to_vec(), [6.0]);
        assert_eq!({ globals::calls }, 1);

        assert_eq!(move_checked(&square, &mut MemRefMut::new(&mut copy, [2, 2]).unwrap()), Ok(1.0));
        assert_eq!(second_checked(&MemRef::strided(&copy, 1, [2], [2]).unwrap()), Ok(4.0));
        assert_eq!(smooth_checked(&[4.0, 8.0, 4.0][..].into()).unwrap().to_vec(), [6.0]);
        let failure = mixed_checked(&[1, 2, 3][..].into(), [0.0; 2]).unwrap_err();
        assert_eq!(failure.to_string(), "argument 0 does not have the sizes of `memref<2xi32>`");

        let (mut workspace, mut counts, mut first) = ([0; count_workspace_bytes], [0; 3], 0);
        assert_eq!(count_into(&mut workspace, Some(&[5, 6, 7]), 2, &mut counts, &mut first), Ok(()));
        assert_eq!(count_into(&mut workspace, None, 2, &mut counts, &mut first), Ok(()));
        assert_eq!((counts, first), ([5, 6, 9], 8));
        let failure = count_into(&mut workspace, None, 3, &mut counts, &mut first).unwrap_err();
        assert_eq!(failure.to_string(), "no such count");
        let failure = count_into(&mut workspace, Some(&[5]), 0, &mut counts, &mut first).unwrap_err();
        assert_eq!(failure.to_string(), "argument 0 has 1 elements, not 3");

        let complaint = |call: fn()| *catch_unwind(call).unwrap_err().downcast::<String>().unwrap();
        let too_long = complaint(|| _ = mixed(&[1, 2, 3][..].into(), [0.0; 2]));
        assert_eq!(too_long, "argument 0 of `mixed` must have the shape [2], but has [3]");
        let too_dense = complaint(|| _ = second(&[1.0, 2.0][..].into()));
        assert_eq!(too_dense, "argument 0 of `second` must have the strides [2], but has [1]");
    }
}
