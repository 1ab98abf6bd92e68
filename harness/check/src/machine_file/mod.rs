//! Checks a `.mir` file: what some passes of llc make of each function is held to what they were given.

mod inputs;
mod trial;

use std::sync::Arc;

use wavediff_emulator::{Denormals, FloatMode};
use wavediff_isa::{Chip, Target};
use wavediff_mir::Function;

use self::trial::Pair;
use crate::compilers::catch_panic;
use crate::each_pass::llc::{FIRST_RELEASE, listings};
use crate::process::Termination;
use crate::{Failure, Llc, Options, Report, Verdict};

/// A pass that takes a function in any state. It is run only to have llc print the file as it reads it.
const ANY_PASS: &str = "-run-pass=removeredundantdebugvalues";
const FIRST_PASS_FLAGS: [&str; 3] = ["run-pass", "start-before", "start-after"];

/// Whether the flags of llc say with which pass it is to start.
pub fn names_a_pass(options: &Options) -> bool {
    FIRST_PASS_FLAGS.iter().any(|name| options.llc_flag(name).is_some())
}

/// The chip that a file is compiled for.
pub fn cpu(options: &Options) -> &str {
    options.llc_flag("mcpu").or(options.mcpu.as_deref()).unwrap_or(Chip::default().name)
}

/// Gives each function that the options name a report, or each of the file if they name none.
///
/// The options must [name a pass](names_a_pass). It is an error if llc cannot read the file.
pub fn check(text: &str, llc: &Llc, options: &Options) -> Result<Vec<Report>, String> {
    if llc.version() < FIRST_RELEASE {
        return Err(format!("machine IR is read only from llc {FIRST_RELEASE} on"));
    }
    let named = cpu(options).parse::<Target>().map_err(|error| error.to_string())?;
    let asked = options.llc_flags("mattr").fold(named, |it, list| it.with_features(&list.to_lowercase()));
    let target =
        asked.with_wave_size(options.wave_size.unwrap_or(asked.wave_size)).map_err(|error| error.to_string())?;
    let mut common = ["-x", "mir", "-o", "/dev/null"].map(String::from).to_vec();
    common.push(format!("-mtriple={}", options.llc_flag("mtriple").unwrap_or("amdgcn")));
    common.push(format!("-mcpu={}", cpu(options).split(':').next().unwrap_or_default()));
    common.extend(options.llc_flags("mattr").map(|list| format!("-mattr={list}")));
    common.extend(options.wave_size_flag(target).map(String::from));

    let given = print(llc, text, &common, &[ANY_PASS.into(), "-print-before-all".into()]).map_err(|it| it.reason)?;
    let is_common =
        |flag: &&String| ["mtriple=", "mcpu=", "mattr="].iter().any(|it| flag.trim_start_matches('-').starts_with(it));
    let mut own: Vec<String> = options.llc_args.iter().filter(|it| !is_common(it)).cloned().collect();
    own.extend(options.level.map(|level| format!("-O{}", level as u8)));
    own.push("-print-changed".into());
    let made = print(llc, text, &common, &own);

    let is_wanted = |name: &str| {
        options.functions.is_empty() || options.functions.iter().any(|it| it.trim_start_matches('@') == name)
    };
    let report = |(name, input): &(String, String)| {
        let mut report = Report { wave_size: Some(target.wave_size.lanes()), ..Report::new(name) };
        let result = catch_panic(Verdict::Unsupported, "wavediff itself", || {
            let output = made.as_ref().map_err(Failure::clone)?.iter().rfind(|it| it.0 == *name).map(|it| &it.1);
            if output.is_none() {
                report.note("the passes leave it as it is");
            }
            let read =
                |code: &str| Function::read(code).map(Arc::new).map_err(|it| Failure::new(Verdict::Unsupported, it));
            let functions = [read(input)?, read(output.unwrap_or(input))?];
            Pair { functions, target, mode: mode(text, name), options }.judge(&mut report)
        });
        result.unwrap_or_else(|failure| report.fail(failure));
        report
    };
    Ok(given.iter().filter(|it| is_wanted(&it.0)).map(report).collect())
}

/// The names and the code of the functions that llc prints under some flags, in order.
fn print(llc: &Llc, text: &str, common: &[String], own: &[String]) -> Result<Vec<(String, String)>, Failure> {
    let output = llc.run_with(&[common, own].concat(), text);
    let output = output.map_err(|error| Failure::new(Verdict::Inconclusive, format!("cannot run llc: {error}")))?;
    let line_with =
        |mark: &str| output.messages.lines().find(|it| it.contains(mark)).map(|it| &it[..it.floor_char_boundary(2000)]);
    match (&output.end, line_with("LLVM ERROR").or(line_with("error:"))) {
        (Termination::Exited(status), _) if status.success() && !output.is_cut => Ok(listings(&output.messages)),
        (Termination::Exited(status), _) if status.success() => {
            Err(Failure::new(Verdict::Unsupported, "llc's machine IR is too long to read"))
        }
        (Termination::Exited(_), Some(diagnostic)) => Err(Failure::new(Verdict::Refused, diagnostic)),
        (Termination::Exited(status), None) if status.code() == Some(1) => {
            Err(Failure::new(Verdict::Refused, line_with("").unwrap_or("llc fails without a message")))
        }
        (Termination::Exited(status), None) => {
            let clue = line_with("Assertion").or(line_with("UNREACHABLE")).unwrap_or("no message");
            Err(Failure::new(Verdict::Crash, format!("llc died on this file ({status}): {clue}")))
        }
        _ => Err(Failure::new(Verdict::Crash, "llc was stopped at its limit of time or output")),
    }
}

/// The mode that a function's `machineFunctionInfo` states. What it leaves out is switched on.
fn mode(text: &str, function: &str) -> FloatMode {
    let field = |document: &'_ str, key: &str| {
        let value = document.lines().find_map(|line| line.trim().strip_prefix(key)?.strip_prefix(':'));
        value.map(|it| it.trim().trim_matches(['"', '\'']).to_owned())
    };
    let document = text.split("\n---").find(|it| field(it, "name").as_deref() == Some(function)).unwrap_or_default();
    let is_on = |key: &str| field(document, key).as_deref() != Some("false");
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
