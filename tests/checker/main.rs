//! Tests of the library and the command as a whole. They share one program, since linking is slow.

mod cli;
mod corpus;
mod known_answers;
mod sabotage;
mod support;
mod verdicts;
