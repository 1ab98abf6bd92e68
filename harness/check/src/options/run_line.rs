//! The chip and flags that the `RUN:` lines of an LLVM test give to llc. Nothing in them is run.

use internment::Intern;
use wavediff_isa::Target;

use super::{Options, level};

/// Whether a flag only steers code generation, so that it can be taken from a stranger's file. Other flags of llc
/// load plug-ins, write files or stop before there is code.
pub(super) fn is_code_generation_flag(flag: &str) -> bool {
    const PREFIXES: [&str; 19] = [
        "amdgpu-",
        "amdhsa-code-object-version=",
        "combiner-",
        "debug-counter=",
        "denormal-fp-math",
        "disable-",
        "enable-",
        "fast-isel",
        "fp-contract=",
        "global-isel",
        "mattr=",
        "misched=",
        "new-reg-bank-select",
        "opt-bisect-limit=",
        "opt-disable=",
        "sgpr-regalloc=",
        "structurizecfg-",
        "verify-",
        "vgpr-regalloc=",
    ];
    let name = flag.trim_start_matches('-');
    let writes = ["output", "file", "dump", "path", "/"].iter().any(|word| name.contains(word));
    name != flag && !writes && PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// The distinct chips, levels and flags with which a test runs llc for `amdgcn`, in order.
pub fn run_lines(text: &str) -> Vec<Options> {
    distinct_options(text, ';', &[])
}

/// The same for a `.mir` file. The flags also have the triple, and the passes at which llc starts and stops.
pub fn machine_run_lines(text: &str) -> Vec<Options> {
    const NAMES: [&str; 6] = ["mtriple", "run-pass", "start-before", "start-after", "stop-before", "stop-after"];
    distinct_options(text, '#', &NAMES)
}

/// `kept` names the further flags that are taken.
fn distinct_options(text: &str, comment: char, kept: &[&str]) -> Vec<Options> {
    let parts = text.lines().filter_map(|line| line.trim_start_matches([comment, ' ', '\t']).strip_prefix("RUN:"));
    let script: String =
        parts.flat_map(|part| part.trim_end().strip_suffix('\\').map_or([part, "\n"], |start| [start, " "])).collect();
    let mut found = Vec::new();
    for options in script.split(['\n', '|']).filter_map(|command| llc_options(command, kept)) {
        if !found.contains(&options) {
            found.push(options);
        }
    }
    found
}

fn llc_options(command: &str, kept: &[&str]) -> Option<Options> {
    let mut words = shlex::split(command)?.into_iter();
    words.next().filter(|program| program == "llc")?;
    let (mut options, mut triple) = (Options::default(), None);
    while let Some(word) = words.next() {
        let flag = word.trim_start_matches('-');
        let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value.to_owned())));
        let value = if kept.contains(&name) { value.or_else(|| words.next()) } else { value };
        if let Some(value) = value.as_ref().filter(|_| kept.contains(&name)) {
            // The passes that draw graphs write files.
            let is_plain = value.chars().all(|c| c.is_ascii_alphanumeric() || "-_,.".contains(c));
            options.llc_args.push((is_plain && !value.contains("dot-")).then(|| format!("-{name}={value}"))?);
        }
        match name {
            "mcpu" => options.mcpu = value.or_else(|| words.next()),
            "mtriple" | "march" => {
                let target = value.or_else(|| words.next()).filter(|target| target.starts_with("amdg"))?;
                triple = wavediff_ir::chip_of_triple(&target).or(triple);
            }
            _ if is_code_generation_flag(&word) => options.llc_args.push(word),
            _ => {
                let given = flag.strip_prefix('O').and_then(|digit| level(digit.trim_start_matches('=')).ok());
                options.level = given.or(options.level);
            }
        }
    }
    options.mcpu = options.mcpu.or(triple);
    // As an option of its own, it reaches compilers that take no `-mattr`.
    let target = options.mcpu.as_deref().and_then(|name| name.parse::<Target>().ok());
    let asked = target.map(|target| {
        options.llc_flags("mattr").fold(target, |it, list| it.with_features(&list.to_lowercase())).wave_size
    });
    options.wave_size = asked.filter(|_| asked != target.map(|target| target.wave_size));
    Some(options)
}

impl Options {
    /// The chip in the triple that llc is given, if that names one.
    #[doc(hidden)]
    pub fn chip_in_triple(&self) -> Option<&'static str> {
        Some(Intern::<str>::from(&*wavediff_ir::chip_of_triple(self.llc_flag("mtriple")?)?).as_ref())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_chip_level_and_harmless_flags_are_taken() {
        let text = "; RUN: llc -mtriple=amdgcn -mcpu=tonga -O0 -o /tmp/x \\\n\
                    ; RUN:   -global-isel -load=x.so < %s | FileCheck -enable-var-scope %s\n\
                    ; RUN: llc -mtriple=r600 -mcpu=redwood < %s\n\
                    ; RUN: not llc -mcpu=gfx600 < %s\n\
                    ; RUN: opt -S %s | llc -march=amdgcn -mcpu gfx90a\n\
                    ; RUN: llc -mcpu=gfx90a -o - < %s\n\
                    ; RUN: llc -mcpu=gfx90a -verify-machineinstrs < %s\n";
        let found: Vec<String> = run_lines(text).iter().map(|options| options.to_words().join(" ")).collect();
        assert_eq!(
            found,
            [
                "--mcpu=tonga -O0 --llc-arg=-global-isel",
                "--mcpu=gfx90a",
                "--mcpu=gfx90a --llc-arg=-verify-machineinstrs"
            ]
        );
    }

    #[test]
    fn features_may_choose_the_wave_size() {
        let text = "; RUN: llc -mcpu=gfx1100 -mattr=-wavefrontsize32,+WavefrontSize64 < %s\n\
                    ; RUN: llc -mcpu=gfx1100 -mattr=+cumode < %s\n; RUN: llc -mcpu=gfx900 -mattr=+wavefrontsize64 < %s\n";
        let sizes: Vec<_> = run_lines(text).iter().map(|options| options.wave_size.map(|it| it.lanes())).collect();
        assert_eq!(sizes, [Some(64), None, None]);
    }

    #[test]
    fn a_triple_may_name_the_chip() {
        let text = "; RUN: llc -mtriple=amdgpu9.42-amd-amdhsa < %s\n; RUN: llc -mtriple amdgpu11.00-- < %s\n\
                    ; RUN: llc -mcpu=gfx906 -mtriple=amdgpu9-amd-amdhsa < %s\n";
        let chips: Vec<_> = run_lines(text).into_iter().filter_map(|options| options.mcpu).collect();
        assert_eq!(chips, ["gfx942", "gfx1100", "gfx906"]);
    }
}
