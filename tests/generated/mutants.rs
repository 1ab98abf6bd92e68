//! Mutants of given programs are valid and varied, and most can be judged.

use std::collections::BTreeSet;
use std::path::Path;

use wavediff::fuzzing::{Recipe, Tally};
use wavediff::ir::Dialect;
use wavediff::{Builtin, Checker, Options, Verdict};

/// The recipe with only mutants, of some files of the corpus.
pub(crate) fn mutating(mut recipe: Recipe, names: &[&str]) -> Recipe {
    for name in names {
        let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(name)).unwrap();
        let options = Options::from_case_line(&text).unwrap().unwrap_or_default();
        assert!(recipe.add_original(name, &wavediff::ir::read(&text).unwrap(), &options) > 0, "{name}");
    }
    recipe.mutant_percent = 100;
    recipe
}

#[test]
fn mutants_are_valid_and_distinct_and_read_back() {
    let names = ["kernels/gcd_calls.ll", "kernels/image_filter.ll", "kernels/histogram.ll", "conventions/functions.ll"];
    let (recipe, mut programs) = (mutating(Recipe::lower(), &names), BTreeSet::new());
    for case in (0..200).map(|number| recipe.numbered(1, number)) {
        assert_eq!(wavediff::ir::verify(&case.module), Ok(()), "{case}");
        assert!(names.iter().any(|name| case.origin.as_ref().unwrap().starts_with(name)));
        assert!(wavediff::fuzzing::read_any_text(case.to_string().as_bytes()), "{case}");
        programs.insert(case.module.to_string());
    }
    assert!(programs.len() > 180, "{} distinct", programs.len());
}

#[test]
fn an_undefined_mutant_is_counted_but_no_finding() {
    let names = ["miscompiles/sdiv-narrow-result-resigned.ll", "miscompiles/carry-out-of-folded-add.ll"];
    let (recipe, mut tally) = (mutating(Recipe::lower(), &names), Tally::default());
    recipe.check_each(2, 0..200, &mut Checker::new(), &Builtin, &mut |checked| {
        assert!(!checked.is_finding(), "{}\n{}", checked.report, checked.module);
        tally.add(&checked.report);
    });
    assert!(tally.share(Verdict::Match) > 0.6 && tally.share(Verdict::Undefined) > 0.0, "{tally}");
}

#[test]
fn only_what_can_be_checked_is_taken() {
    let module = wavediff::ir::read(
        "declare i32 @elsewhere(i32)
        define void @idle() { ret void }
        define i32 @calls_out(i32 %x) { %y = call i32 @elsewhere(i32 %x)  ret i32 %y }
        define i32 @recent(i32 %x) { %y = call i32 @llvm.scmp.i32.i32(i32 %x, i32 1)  ret i32 %y }
        define i32 @plain(i32 %x) { ret i32 %x }",
    );
    let (module, mut recipe) = (module.unwrap(), Recipe::lower());
    assert_eq!(recipe.add_original("a", &module, &Options::default()), 2);
    assert_eq!(recipe.add_original("a", &module, &Options::from_words(["--function=plain"]).unwrap()), 1);
    recipe.programs.dialect = Dialect::llvm(16);
    assert_eq!(recipe.add_original("a", &module, &Options::default()), 1);
}
