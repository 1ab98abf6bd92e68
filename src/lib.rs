//! Finds and explains AMD GPU miscompiles without a GPU.
