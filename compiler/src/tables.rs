//! Tables with a place for every key from the start. One that grows key by key costs several times as much.

use cranelift_entity::{EntityRef, PrimaryMap};

/// A table of `len` defaults.
pub(crate) fn table<K: EntityRef, V: Default>(len: usize) -> PrimaryMap<K, V> {
    std::iter::repeat_with(V::default).take(len).collect()
}
