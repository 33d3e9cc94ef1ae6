//! A frozen pose, as the clips that make it up. It needs no joints, and its size is fixed.

use crate::base::Time;

const CAPACITY: usize = 8;

/// One instant of a clip, and its share in a pose.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    pub(super) clip: u32,
    pub(super) time: Time,
    pub(super) weight: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Mix {
    samples: [Sample; CAPACITY],
    len: u8,
}

impl Mix {
    pub(super) fn samples(&self) -> &[Sample] {
        &self.samples[..usize::from(self.len)]
    }

    /// Gives the weight that had to be dropped to make room.
    fn add(&mut self, mut sample: Sample) -> f32 {
        let held = &mut self.samples[..usize::from(self.len)];
        if let Some(same) = held.iter_mut().find(|held| (held.clip, held.time) == (sample.clip, sample.time))
        {
            same.weight += sample.weight;
            return 0.0;
        }
        if let Some(vacant) = self.samples.get_mut(usize::from(self.len)) {
            *vacant = sample;
            self.len += 1;
            return 0.0;
        }
        if let Some(lightest) = self.samples.iter_mut().min_by(|a, b| a.weight.total_cmp(&b.weight))
            && lightest.weight < sample.weight
        {
            std::mem::swap(lightest, &mut sample);
        }
        sample.weight
    }
}

/// Keeps the heaviest samples, and shares the weight of the others among them. Weights must be above zero.
impl FromIterator<Sample> for Mix {
    fn from_iter<I: IntoIterator<Item = Sample>>(samples: I) -> Self {
        let mut mix = Self::default();
        let dropped: f32 = samples.into_iter().map(|sample| mix.add(sample)).sum();
        if dropped > 0.0 {
            let kept: f32 = mix.samples().iter().map(|sample| sample.weight).sum();
            mix.samples.iter_mut().for_each(|sample| sample.weight *= (kept + dropped) / kept);
        }
        mix
    }
}
