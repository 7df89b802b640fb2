//! Gives buffers offsets in one allocation, so that those which are not live together can share bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub(crate) struct Request {
    pub bytes: u64,
    pub life: Range<usize>,
}

pub(crate) struct Layout {
    /// One for each request.
    pub offsets: Vec<u64>,
    pub bytes: u64,
    /// The most bytes that are live at once. No layout can be smaller.
    pub live_peak: u64,
}

/// Each buffer gets, as its life begins, the smallest gap that holds it. No request is for zero bytes.
pub(crate) fn lay_out(requests: &[Request]) -> Layout {
    let mut by_start: Vec<_> = (0..requests.len()).collect();
    by_start.sort_by_key(|&number| requests[number].life.start);
    let mut layout = Layout { offsets: vec![0; requests.len()], bytes: 0, live_peak: 0 };
    let mut gaps = Gaps::default();
    let mut live_bytes = 0;
    // The end of each live buffer's life, and its number.
    let mut ending = BTreeSet::<(usize, usize)>::new();
    for number in by_start {
        let Request { bytes, life } = &requests[number];
        while let Some(&(end, dead)) = ending.first()
            && end <= life.start
        {
            ending.pop_first();
            gaps.release(layout.offsets[dead], requests[dead].bytes);
            live_bytes -= requests[dead].bytes;
        }
        ending.insert((life.end, number));
        live_bytes += bytes;
        layout.offsets[number] = gaps.take(*bytes);
        layout.bytes = layout.bytes.max(gaps.top);
        layout.live_peak = layout.live_peak.max(live_bytes);
    }
    layout
}

/// The free bytes: gaps that never touch each other, and all from `top` on.
#[derive(Default)]
struct Gaps {
    size_at: BTreeMap<u64, u64>,
    /// The size and the offset of each.
    by_size: BTreeSet<(u64, u64)>,
    top: u64,
}

impl Gaps {
    fn take(&mut self, bytes: u64) -> u64 {
        let Some(&(size, offset)) = self.by_size.range((bytes, 0)..).next() else {
            self.top += bytes;
            return self.top - bytes;
        };
        self.remove(offset);
        if size > bytes {
            self.insert(offset + bytes..offset + size);
        }
        offset
    }

    fn release(&mut self, offset: u64, bytes: u64) {
        let mut gap = offset..offset + bytes;
        if let Some((&below, &size)) = self.size_at.range(..offset).next_back()
            && below + size == offset
        {
            gap.start -= self.remove(below);
        }
        gap.end += self.remove(gap.end);
        if gap.end == self.top {
            self.top = gap.start;
        } else {
            self.insert(gap);
        }
    }

    fn insert(&mut self, gap: Range<u64>) {
        self.size_at.insert(gap.start, gap.end - gap.start);
        self.by_size.insert((gap.end - gap.start, gap.start));
    }

    /// Gives the size of the gap at `offset`, or zero if there is none.
    fn remove(&mut self, offset: u64) -> u64 {
        let size = self.size_at.remove(&offset).unwrap_or(0);
        self.by_size.remove(&(size, offset));
        size
    }
}

#[cfg(test)]
mod tests {
    use super::{Request, lay_out};

    #[test]
    fn buffers_that_live_together_lie_apart() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut request = |start| Request { bytes: random.u64(1..100), life: start..start + random.usize(1..12) };
            let requests: Vec<_> = (0..40).map(&mut request).collect();
            let layout = lay_out(&requests);
            let end = |number: usize| layout.offsets[number] + requests[number].bytes;
            for a in 0..requests.len() {
                assert!(end(a) <= layout.bytes);
                for b in (0..a).filter(|&b| requests[b].life.end > requests[a].life.start) {
                    assert!(end(a) <= layout.offsets[b] || end(b) <= layout.offsets[a]);
                }
            }
        }
    }

    #[test]
    fn large_temporaries_between_thousands_of_kept_rows_share_their_bytes() {
        let step =
            |at| [Request { bytes: 1 << 20, life: at..at + 2 }, Request { bytes: 2048, life: at + 1..usize::MAX }];
        let layout = lay_out(&(0..10_000).step_by(2).flat_map(step).collect::<Vec<_>>());
        assert!(layout.bytes <= layout.live_peak + (1 << 20), "{} for {}", layout.bytes, layout.live_peak);
    }
}
