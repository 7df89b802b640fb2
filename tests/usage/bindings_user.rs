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

        let complaint = |call: fn()| *catch_unwind(call).unwrap_err().downcast::<String>().unwrap();
        let too_long = complaint(|| _ = mixed(&[1, 2, 3][..].into(), [0.0; 2]));
        assert_eq!(too_long, "argument 0 of `mixed` must have the shape [2], but has [3]");
        let too_dense = complaint(|| _ = second(&[1.0, 2.0][..].into()));
        assert_eq!(too_dense, "argument 0 of `second` must have the strides [2], but has [1]");
    }
}
