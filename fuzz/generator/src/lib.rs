//! Valid, well-defined GPU programs from arbitrary bytes.
