//! Tests of the library and the command as a whole. They share one program, since linking is slow.

mod arguments;
mod baseline;
mod cli;
mod command;
mod compilers;
#[cfg(unix)]
mod constructs;
mod control_characters;
mod corpus;
mod distributions;
mod docs;
mod fat_binaries;
mod fidelity;
mod file_forms;
mod float_libraries;
mod fusion;
mod guided_runs;
mod hardware;
mod judged_results;
mod known_answers;
mod large_launches;
mod limits;
mod lint;
mod litmus;
mod llvm_bugs;
#[cfg(unix)]
mod machine_ir;
mod middle_end;
mod new_llc;
mod order;
mod outputs;
mod processes;
mod promises;
mod spoiled_code;
mod support;
mod terminal;
mod triton;
mod unused_options;
mod verdicts;
mod wait_states;
mod wave_size;
