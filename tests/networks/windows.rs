//! Convolutions and pools, of images with one or two dimensions.

use crate::network::{Network, Size, Tensor, cells, fixed, join};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Full,
    Depthwise,
    Grouped,
    Pool,
}

/// Each list has a number for each dimension along which it slides.
struct Window {
    kind: Kind,
    has_channels_last: bool,
    filters: i64,
    taps: Vec<i64>,
    strides: Vec<i64>,
    dilations: Vec<i64>,
}

impl Window {
    /// A number for each dimension of the image.
    fn around(&self, sliding: &[i64], others: i64) -> Vec<i64> {
        let (before, after) = if self.has_channels_last { (1, 1) } else { (2, 0) };
        [&vec![others; before], sliding, &vec![others; after]].concat()
    }

    fn reach(&self, dim: usize) -> i64 {
        (self.taps[dim] - 1) * self.dilations[dim] + 1
    }
}

impl Network {
    /// `None` unless `image` has the rank of one.
    fn window(&mut self, image: &Tensor) -> Option<Window> {
        let count = image.rank().checked_sub(2).filter(|count| matches!(count, 1 | 2) && cells(&image.shape) > 0)?;
        // The largest dimension is seldom that of the channels.
        let has_channels_last = self.chance(if image.shape[count + 1].value > image.shape[1].value { 40 } else { 5 });
        let kind =
            self.pick(&[Kind::Full, Kind::Full, Kind::Full, Kind::Full, Kind::Depthwise, Kind::Grouped, Kind::Pool]);
        let filters = self.pick(&[1, 3, 12, 12, 13, 16, 16, 20]);
        let [taps, strides, dilations] = [[1, 2, 3, 3, 3], [1, 1, 1, 1, 2], [1, 1, 1, 1, 2]]
            .map(|choices| Vec::from_iter((0..count).map(|_| self.pick(&choices))));
        Some(Window { kind, has_channels_last, filters, taps, strides, dilations })
    }

    pub fn convolved(&mut self, image: &Tensor) -> Option<Tensor> {
        let window = self.window(image)?;
        if self.chance(25) {
            return self.slide(image, &window);
        }
        let [low, high] =
            [1, 0].map(|less| Vec::from_iter((0..window.taps.len()).map(|it| (window.reach(it) - less) / 2)));
        let padded = self.padded(image, &window.around(&low, 0), &window.around(&high, 0), 0.0);
        self.slide(&padded, &window)
    }

    /// Of 3x3 taps and many channels, as Winograd's method needs.
    pub fn convolved_widely(&mut self, image: &Tensor) -> Option<Tensor> {
        let (filters, has_channels_last) = (self.pick(&[32, 32, 33, 40]), image.shape[1].value < 32);
        let [taps, strides, dilations] = [3, 1, 1].map(|number| vec![number; 2]);
        let window = Window { kind: Kind::Full, filters, has_channels_last, taps, strides, dilations };
        let [low, high] = [(); 2].map(|()| [(); 2].map(|()| self.pick(&[1, 1, 1, 1, 0, 2])));
        let filler = self.pick(&[0.0, 0.0, 0.5]);
        if self.chance(15) {
            return self.slide(image, &window);
        }
        let padded = self.padded(image, &window.around(&low, 0), &window.around(&high, 0), filler);
        self.slide(&padded, &window)
    }

    /// A transposed convolution, as a plain one of an image that has been spread out.
    pub fn upsampled(&mut self, image: &Tensor) -> Option<Tensor> {
        let mut window = self.window(image)?;
        let steps: Vec<_> = window.taps.iter().map(|_| self.pick(&[1, 2, 2, 2, 3])).collect();
        if self.chance(85) {
            window.taps = steps.iter().map(|step| step * self.pick(&[1, 2])).collect();
            window.strides.fill(1);
            window.dilations.fill(1);
        }
        let [low, high] = [(); 2].map(|()| Vec::from_iter(window.taps.iter().map(|&taps| self.rng.i64(0..=taps))));
        let more_channels = self.pick(&[0, 0, 0, 0, 0, 1]);
        let (low, high) = (window.around(&low, 0), window.around(&high, more_channels));
        let spread = self.spread(image, &low, &high, &window.around(&steps, 1));
        if self.chance(15) {
            self.tensors.push(spread.clone());
        }
        self.slide(&spread, &window)
    }

    fn slide(&mut self, image: &Tensor, window: &Window) -> Option<Tensor> {
        let (count, is_last) = (window.taps.len(), window.has_channels_last);
        let (along, first) = if is_last { (count + 1, 1) } else { (1, 2) };
        let (channels, mut shape) = (image.shape[along].value, image.shape.clone());
        for dim in 0..count {
            let spare = Some(shape[first + dim].value - window.reach(dim)).filter(|&spare| spare >= 0)?;
            shape[first + dim].value = spare / window.strides[dim] + 1;
        }
        let (taps, filters, letters) = (&window.taps[..], window.filters, &"hw"[2 - count..]);
        let scale = |channels: i64| 1.5 / ((channels * taps.iter().product::<i64>()) as f32).sqrt();
        let layout = if is_last { format!("n{letters}c") } else { format!("nc{letters}") };
        let attributes = format!(
            "{{strides = dense<[{}]> : vector<{count}xi64>, dilations = dense<[{}]> : vector<{count}xi64>}}",
            join(&window.strides),
            join(&window.dilations)
        );
        let (op, weights) = match window.kind {
            Kind::Grouped if count == 2 && !is_last && channels % 2 == 0 => {
                let grouped = self.expanded(image, 1, 2);
                let weights = self.filters(&[&[2, filters, channels / 2], taps].concat(), scale(channels));
                shape.splice(1..2, [fixed(2), fixed(filters)]);
                let init = self.start(&shape, 2);
                let result = self.named(&format!("conv_2d_ngchw_gfchw {attributes}"), &[&grouped, &weights], &init);
                return Some(self.collapsed(&result, 1));
            }
            Kind::Pool => {
                let taps: Vec<Size> = taps.iter().copied().map(fixed).collect();
                (format!("pooling_{layout}_{}", self.pick(&["max", "sum"])), self.empty(&taps, "f32"))
            }
            Kind::Depthwise => {
                let sizes = if is_last { [taps, &[channels]].concat() } else { [&[channels], taps].concat() };
                (format!("depthwise_conv_{count}d_{layout}_{}", &layout[1..]), self.filters(&sizes, scale(1)))
            }
            _ => {
                shape[along] = fixed(filters);
                let (order, sizes) = match is_last {
                    true if count == 2 && self.chance(40) => ("fhwc".into(), [&[filters], taps, &[channels]].concat()),
                    true => (format!("{letters}cf"), [taps, &[channels, filters]].concat()),
                    false => (format!("fc{letters}"), [&[filters, channels], taps].concat()),
                };
                (format!("conv_{count}d_{layout}_{order}"), self.filters(&sizes, scale(channels)))
            }
        };
        let init = self.start(&shape, along);
        Some(self.named(&format!("{op} {attributes}"), &[image, &weights], &init))
    }

    /// Weights that may be reversed or widened first, as front ends leave them.
    pub fn filters(&mut self, sizes: &[i64], scale: f32) -> Tensor {
        match self.rng.u32(..10) {
            0 => {
                let reversed: Vec<_> = sizes.iter().rev().copied().collect();
                let weights = self.weights(&reversed, "f32", scale);
                self.transposed(&weights, &Vec::from_iter((0..sizes.len()).rev()))
            }
            1 => {
                let weights = self.weights(sizes, "f32", scale);
                self.gathered(&weights, &["same", "back"])
            }
            2 => {
                let bytes = self.weights(sizes, "i8", 1.0);
                self.dequantized(&bytes, scale / 128.0)
            }
            _ => self.weights(sizes, "f32", scale),
        }
    }
}
