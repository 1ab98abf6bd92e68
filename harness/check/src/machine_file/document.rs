//! The text of a `.mir` file: perhaps a module of IR, and then a YAML document for each function.

use wavediff_emulator::{Denormals, FloatMode};

#[derive(Clone, Copy)]
pub(super) struct MachineFile<'a>(pub(super) &'a str);

/// The value of the first field with some key, at any depth.
fn field<'a>(document: &'a str, key: &str) -> Option<&'a str> {
    let value = document.lines().find_map(|line| line.trim().strip_prefix(key)?.strip_prefix(':'));
    value.map(|it| it.trim().trim_matches(['"', '\'']))
}

/// What stands between a mark and the next quote.
fn quoted_after<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    Some(text.split_once(mark)?.1.split_once('"')?.0)
}

impl<'a> MachineFile<'a> {
    /// Each without its `---`.
    fn documents(self) -> impl Iterator<Item = &'a str> {
        self.0.trim_start_matches("---").split("\n---")
    }

    pub(super) fn module(self) -> Option<&'a str> {
        self.documents().find(|it| it.trim_start_matches(' ').starts_with('|'))
    }

    /// The name and the document of each function.
    pub(super) fn functions(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let name = |document: &'a str| field(document.lines().find(|line| line.starts_with("name:"))?, "name");
        self.documents().filter_map(move |document| Some((name(document)?, document)))
    }

    pub(super) fn document(self, function: &str) -> Option<&'a str> {
        self.functions().find(|it| it.0 == function).map(|it| it.1)
    }

    pub(super) fn triple(self) -> Option<&'a str> {
        quoted_after(self.module()?, "target triple = \"")
    }

    /// A string attribute of a function, in a file as llc writes it.
    pub(super) fn attribute(self, function: &str, key: &str) -> Option<&'a str> {
        let mut lines = self.module()?.lines().map(str::trim);
        let names = [format!("@{function}("), format!("@\"{function}\"(")];
        let heading = lines.find(|line| line.starts_with("define ") && names.iter().any(|name| line.contains(name)))?;
        let group = format!("attributes {} ", heading.rsplit(' ').find(|word| word.starts_with('#'))?);
        quoted_after(lines.find(|line| line.starts_with(&group))?, &format!("\"{key}\"=\""))
    }

    /// The mode that a function's `machineFunctionInfo` states. What it leaves out is switched on.
    pub(super) fn mode(self, function: &str) -> FloatMode {
        let document = self.document(function).unwrap_or_default();
        let is_on = |key: &str| field(document, key) != Some("false");
        let denormals = |of: &str| Denormals {
            inputs: is_on(&format!("{of}-input-denormals")),
            outputs: is_on(&format!("{of}-output-denormals")),
        };
        FloatMode {
            denormals_f32: denormals("fp32"),
            denormals_f16_f64: denormals("fp64-fp16"),
            ieee: is_on("ieee"),
            dx10_clamp: is_on("dx10-clamp"),
            ..FloatMode::default()
        }
    }
}
