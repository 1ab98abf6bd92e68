//! What the tests share: the corpus, and the installed llc programs.

use std::path::{Path, PathBuf};
use std::time::Duration;

use wavediff::ir::{FunctionId, Module};
use wavediff::{Compiler, Llc, Options, Report, Source};

/// `llc-VERSION`, if it is installed. Continuous integration must have it.
pub(crate) fn llc(version: u32) -> Option<Llc> {
    let found = Llc::find(format!("llc-{version}"), Duration::from_secs(120));
    if let Err(error) = &found {
        assert!(std::env::var_os("CI").is_none(), "llc-{version} is needed: {error}");
        eprintln!("skipped: llc-{version} is not installed");
    }
    found.ok()
}

/// The options of some command-line words.
pub(crate) fn options(words: &str) -> Options {
    Options::from_words(words.split_whitespace()).unwrap()
}

/// A file of the corpus.
pub(crate) struct Case {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    pub(crate) module: Module,
    pub(crate) options: Options,
}

impl Case {
    /// Every case at or below a path in the corpus.
    pub(crate) fn all(below: &str) -> Vec<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(below);
        let paths = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().map(|it| it.unwrap().into_path());
        let cases: Vec<Self> =
            paths.filter(|path| path.extension().is_some_and(|it| it == "ll")).map(Self::read).collect();
        assert!(!cases.is_empty(), "no case below {below}");
        cases
    }

    fn read(path: PathBuf) -> Self {
        let text = std::fs::read_to_string(&path).unwrap();
        let options = Options::from_case_line(&text).unwrap().unwrap_or_default();
        Self { module: wavediff::ir::read(&text).unwrap(), path, text, options }
    }

    pub(crate) fn source(&self) -> Source<'_> {
        Source::new(&self.module, &self.text)
    }

    pub(crate) fn functions(&self) -> Vec<FunctionId> {
        let named = &self.options.functions;
        let wanted = self.module.functions.iter().filter(|(_, function)| match named.is_empty() {
            true => wavediff::has_visible_result(function),
            false => named.contains(&function.name),
        });
        wanted.map(|(id, _)| id).collect()
    }

    pub(crate) fn check(&self, compiler: &dyn Compiler, options: &Options) -> Vec<Report> {
        wavediff::check_all(self.source(), &self.functions(), compiler, options, &|| ())
    }
}
