//! Why a compilation gives no code.

/// Why a compilation gives no code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The program uses something that this compiler lacks.
    #[error("{0} is not supported")]
    Unsupported(String),
    /// The chip cannot do what the program asks for.
    #[error("{0}")]
    Refused(String),
    /// One of the compiler's own checks failed.
    #[error("internal error in {pass}: {message}")]
    Internal {
        /// The pass whose result is wrong.
        pass: &'static str,
        /// The rule that was broken.
        message: String,
    },
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
