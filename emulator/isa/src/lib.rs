//! The AMD GCN instruction table: encode, decode and print.
