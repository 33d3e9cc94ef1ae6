//! Numbers out of buffers. Every index and length comes from the file, so each is checked.

use std::borrow::Cow;

use super::container::{fetch, little_endian};
use super::{Result, Within, check_numbers, fail, item, json};
use crate::pose::model::{Budget, LoadSibling};

/// An accessor's `type`, and how many numbers that is.
#[derive(Clone, Copy)]
pub(super) struct Shape(&'static str, pub(super) usize);

pub(super) const SCALAR: Shape = Shape("SCALAR", 1);
pub(super) const VEC3: Shape = Shape("VEC3", 3);
pub(super) const VEC4: Shape = Shape("VEC4", 4);
pub(super) const MAT4: Shape = Shape("MAT4", 16);

#[derive(Clone, Copy)]
enum Component {
    Signed(usize),
    Unsigned(usize),
    Float,
}

impl Component {
    fn from_code(code: u32) -> Result<Self> {
        Ok(match code {
            5120 => Self::Signed(1),
            5121 => Self::Unsigned(1),
            5122 => Self::Signed(2),
            5123 => Self::Unsigned(2),
            5125 => Self::Unsigned(4),
            5126 => Self::Float,
            _ => return fail(format!("{code} is not a `componentType`")),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::Signed(size) | Self::Unsigned(size) => size,
            Self::Float => 4,
        }
    }

    fn read(self, bytes: &[u8], is_normalized: bool) -> f32 {
        let (bits, unused) = (little_endian(bytes) as u32, 32 - 8 * bytes.len());
        let (number, largest) = match self {
            Self::Float => return f32::from_bits(bits),
            Self::Signed(_) => {
                (((bits << unused).cast_signed() >> unused) as f32, (i32::MAX >> unused) as f32)
            }
            Self::Unsigned(_) => (bits as f32, (u32::MAX >> unused) as f32),
        };
        if is_normalized { (number / largest).max(-1.0) } else { number }
    }
}

pub(super) struct Accessors<'a> {
    root: &'a json::Root,
    /// Each is fetched when first needed, so one that holds only meshes may be absent.
    buffers: Vec<Option<Cow<'a, [u8]>>>,
    load_sibling: LoadSibling<'a>,
    fetched: Budget,
    pub(super) decoded: Budget,
}

impl<'a> Accessors<'a> {
    pub(super) fn new(root: &'a json::Root, chunk: Option<&'a [u8]>, load_sibling: LoadSibling<'a>) -> Self {
        let mut buffers = vec![None; root.buffers.len()];
        if root.buffers.first().is_some_and(|first| first.uri.is_none()) {
            buffers[0] = chunk.map(Cow::Borrowed);
        }
        let (fetched, decoded) = (Budget::new("its buffers"), Budget::new("its keys"));
        Self { root, buffers, load_sibling, fetched, decoded }
    }

    /// All of an accessor's numbers, one element after another.
    pub(super) fn read(&mut self, index: usize, shape: Shape) -> Result<Vec<f32>> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        self.decode(accessor, shape).within("accessor", index)
    }

    fn decode(&mut self, accessor: &json::Accessor, Shape(shape, width): Shape) -> Result<Vec<f32>> {
        if accessor.shape != shape {
            return fail(format!("its type must be {shape}"));
        }
        let component = Component::from_code(accessor.component_type)?;
        let size = width * component.size();
        let write = |numbers: &mut [f32], bytes: &[u8]| {
            for (number, bytes) in numbers.iter_mut().zip(bytes.chunks(component.size())) {
                *number = component.read(bytes, accessor.normalized);
            }
        };
        self.decoded.spend(accessor.count, width * size_of::<f32>())?;
        let mut numbers = vec![0.0; accessor.count * width];
        if let Some(view) = accessor.buffer_view {
            let elements = self.elements(view, accessor.byte_offset, accessor.count, size)?;
            numbers.chunks_mut(width).zip(elements).for_each(|(numbers, bytes)| write(numbers, bytes));
        }
        if let Some(json::Sparse { count, indices, values }) = &accessor.sparse {
            let Component::Unsigned(index_size) = Component::from_code(indices.component_type)? else {
                return fail("its sparse indices must be unsigned");
            };
            if *count > accessor.count {
                return fail("it has more sparse values than elements");
            }
            let indices = self.elements(indices.buffer_view, indices.byte_offset, *count, index_size)?;
            let indices: Vec<usize> = indices.map(little_endian).collect();
            let values = self.elements(values.buffer_view, values.byte_offset, *count, size)?;
            for (index, bytes) in indices.into_iter().zip(values) {
                let Some(numbers) = numbers.chunks_mut(width).nth(index) else {
                    return fail(format!("its sparse index {index} is past its end"));
                };
                write(numbers, bytes);
            }
        }
        check_numbers(&numbers)?;
        Ok(numbers)
    }

    /// `count` runs of `size` bytes, from `offset` in a buffer view.
    fn elements(
        &mut self,
        index: usize,
        offset: usize,
        count: usize,
        size: usize,
    ) -> Result<impl Iterator<Item = &[u8]>> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        if let Some(extension) = view.extensions.keys().find(|name| name.ends_with("_compression")) {
            return fail(format!("it is compressed with {extension}; export it without that"));
        }
        let stride = view.byte_stride.unwrap_or(size);
        if stride < size {
            return fail(format!("the stride of buffer view {index} is less than one element"));
        }
        let buffer = self.buffer(view.buffer)?;
        let Some(bytes) = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length)) else {
            return fail(format!("buffer view {index} runs past the end of its buffer"));
        };
        let length = count.checked_sub(1).map_or(0, |gaps| gaps.saturating_mul(stride).saturating_add(size));
        let Some(bytes) = bytes.get(offset..).and_then(|rest| rest.get(..length)) else {
            return fail(format!("it runs past the end of buffer view {index}"));
        };
        Ok(bytes.chunks(stride).map(move |element| &element[..size]))
    }

    fn buffer(&mut self, index: usize) -> Result<&[u8]> {
        let uri = &item(&self.root.buffers, index, "buffer")?.uri;
        match (&mut self.buffers[index], uri) {
            (Some(bytes), _) => Ok(bytes),
            (None, None) => fail(format!("buffer {index} has no `uri`, and is not a binary chunk")),
            (vacant, Some(uri)) => {
                let bytes = fetch(uri, self.load_sibling).within("buffer", index)?;
                self.fetched.spend(bytes.len(), 1)?;
                Ok(vacant.insert(bytes.into()))
            }
        }
    }
}
