//! A strict wave-level emulator for AMD GCN code objects.
