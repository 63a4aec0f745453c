//! Between a key and a whole number, or a tuple of them, that fits it.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// The bits of a whole number, or of each item of a tuple. The first item is the key's highest part.
#[derive(FromPyObject)]
pub enum Packing {
    Number(u32),
    Tuple(Vec<u32>),
}

impl Packing {
    pub fn bits(&self) -> u32 {
        match self {
            Self::Number(bits) => *bits,
            Self::Tuple(widths) => widths.iter().sum(),
        }
    }

    /// `None` for anything that does not fit.
    pub fn pack(&self, position: &Bound<'_, PyAny>) -> Option<u128> {
        match self {
            Self::Number(bits) => number(position.as_borrowed(), *bits),
            Self::Tuple(widths) => {
                let items = position.cast::<PyTuple>().ok().filter(|items| items.len() == widths.len())?;
                let add = |key: u128, (item, &bits)| Some(key.unbounded_shl(bits) | number(item, bits)?);
                items.iter_borrowed().zip(widths).try_fold(0, add)
            }
        }
    }

    pub fn unpack<'py>(&self, py: Python<'py>, key: u128) -> PyResult<Bound<'py, PyAny>> {
        let Self::Tuple(widths) = self else { return Ok(integer(py, key)) };
        let mut below = self.bits();
        let items = widths.iter().map(|&bits| {
            below -= bits;
            integer(py, key.unbounded_shr(below) & !u128::MAX.unbounded_shl(bits))
        });
        PyTuple::new(py, items).map(Bound::into_any)
    }

    /// What a position must be, for an error.
    pub fn describe(&self) -> String {
        let largest = |&bits: &u32| if bits > 16 { format!("2**{bits} - 1") } else { ((1 << bits) - 1).to_string() };
        match self {
            Self::Number(bits) => format!("a whole number from 0 to {}", largest(bits)),
            Self::Tuple(widths) => {
                let mut limits: Vec<String> = widths.iter().map(largest).collect();
                limits.truncate(if widths.iter().all(|&bits| bits == widths[0]) { 1 } else { widths.len() });
                format!("a tuple of {} whole numbers, from 0 to {}", widths.len(), limits.join(", "))
            }
        }
    }
}

// Under the stable ABI, 128 bits take several calls each way.
fn number(item: Borrowed<'_, '_, PyAny>, bits: u32) -> Option<u128> {
    let number = item.extract::<u64>().map(u128::from).or_else(|_| item.extract::<u128>());
    number.ok().filter(|number| number.unbounded_shr(bits) == 0)
}

fn integer(py: Python<'_>, number: u128) -> Bound<'_, PyAny> {
    let Ok(integer) = u64::try_from(number).map_or_else(|_| number.into_pyobject(py), |small| small.into_pyobject(py));
    integer.into_any()
}
