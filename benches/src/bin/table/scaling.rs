//! What ten times the work costs, in each way that a program or a launch can grow.

use anyhow::Result;

use crate::Bench;
use crate::measure::{self, Usage};
use crate::row::{Bound, Row, rounded};

/// A kernel whose `body` computes `%result` from `%x0`. Each work-item has its own word at `%slot`.
pub(crate) fn kernel(name: &str, body: &str) -> String {
    format!(
        "define amdgpu_kernel void @{name}(ptr addrspace(1) %data) {{
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %item
  %x0 = load i32, ptr addrspace(1) %slot
{body}  store i32 %result, ptr addrspace(1) %slot
  ret void
}}
"
    )
}

/// Arithmetic in which each instruction uses the last result and one from further back.
pub(crate) fn arithmetic(count: u32) -> String {
    let line = |at: u32| {
        let op = ["add", "xor", "mul", "sub", "or", "add", "xor"][at as usize % 7];
        let other = if at < 5 || at.is_multiple_of(3) { (2 * at + 1).to_string() } else { format!("%x{}", at - 5) };
        format!("  %x{} = {op} i32 %x{at}, {other}\n", at + 1)
    };
    (0..count).map(line).collect::<String>() + &format!("  %result = add i32 %x{count}, %item\n")
}

fn instructions(count: u32) -> String {
    kernel("chain", &arithmetic(count))
}

/// One divergent `if` after another.
fn blocks(count: u32) -> String {
    let (count, mut body) = (count / 2, "  br label %join0\njoin0:\n".to_owned());
    for at in 0..count {
        let (next, bit) = (at + 1, 1 << (at % 13));
        body += &format!(
            "  %bit{at} = and i32 %x{at}, {bit}
  %test{at} = icmp ne i32 %bit{at}, 0
  br i1 %test{at}, label %then{at}, label %join{next}
then{at}:
  %y{at} = mul i32 %x{at}, 77777
  store volatile i32 %y{at}, ptr addrspace(1) %slot
  br label %join{next}
join{next}:
  %x{next} = phi i32 [ %x{at}, %join{at} ], [ %y{at}, %then{at} ]\n"
        );
    }
    kernel("branches", &(body + &format!("  %result = add i32 %x{count}, 1\n")))
}

/// Loops that run once each, though a compiler cannot know that.
fn loop_depth(depth: u32) -> String {
    let mut body = "  %limit = lshr i32 %item, 8\n  br label %head0\nhead0:\n".to_owned();
    for at in 1..=depth {
        let outer = at - 1;
        body += &format!(
            "  br label %head{at}
head{at}:
  %i{at} = phi i32 [ 0, %head{outer} ], [ %next{at}, %tail{at} ]
  %x{at} = add i32 %x{outer}, %i{at}\n"
        );
    }
    body += &format!("  %result = mul i32 %x{depth}, 77777\n  br label %tail{depth}\n");
    for at in (1..=depth).rev() {
        let outer = at - 1;
        body += &format!(
            "tail{at}:
  %next{at} = add i32 %i{at}, 1
  %again{at} = icmp ult i32 %next{at}, %limit
  br i1 %again{at}, label %head{at}, label %tail{outer}\n"
        );
    }
    kernel("nest", &(body + "tail0:\n"))
}

fn functions(count: u32) -> String {
    (0..count).map(|number| kernel(&format!("k{number}"), &arithmetic(20 + number % 7))).collect()
}

/// A kernel for groups of 64, in which each work-item of the grid updates a word of its own.
pub(crate) const WHOLE_GRID: &str = "define amdgpu_kernel void @grid(ptr addrspace(1) %data) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 64
  %index = add i32 %first, %item
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %index
  %old = load i32, ptr addrspace(1) %slot
  %new = mul i32 %old, %index
  store i32 %new, ptr addrspace(1) %slot
  ret void
}
";

/// The costs of compiling a file, and of checking that code on one input.
pub(crate) fn compile_and_check(bench: &Bench, text: &str, work_items: u32) -> Result<[Usage; 2]> {
    let file = bench.write("grown.ll", text)?;
    let compiling = measure::process(&mut bench.compile(&file), 2)?;
    let mut check = bench.wavediff("check");
    check.arg(&file).arg("--object").arg(file.with_extension("o"));
    check.args(["--runs", "1", "--block", "64", "--grid", &work_items.to_string()]);
    Ok([compiling, measure::process(&mut check, 2)?])
}

fn compare(what: String, small: Usage, large: Usage) -> [Row; 2] {
    let row = |measure: &str, small: f64, large: f64, unit: &str, most| Row {
        what: format!("{what}: {measure}"),
        measured: format!("{} {unit}", rounded(large)),
        beside: format!("a tenth of them: {} {unit}", rounded(small)),
        figure: large / small,
        unit: "×",
        bound: Bound::AtMost(most),
    };
    [
        row("time", small.cpu_seconds * 1e3, large.cpu_seconds * 1e3, "ms", 15.0),
        row("memory", small.megabytes, large.megabytes, "MB", 10.0),
    ]
}

pub(crate) fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut grow = |what: &str, count: u32, text: fn(u32) -> String| -> Result<()> {
        let small = compile_and_check(bench, &text(count / 10), 64)?;
        let large = compile_and_check(bench, &text(count), 64)?;
        rows.extend(compare(format!("compiling {count} {what}"), small[0], large[0]));
        rows.extend(compare(format!("checking {count} {what}"), small[1], large[1]));
        Ok(())
    };
    grow("nested loops", 1000, loop_depth)?;
    grow("blocks", 10_000, blocks)?;
    grow("functions", 3000, functions)?;
    grow("instructions", 100_000, instructions)?;
    let launch = |groups: u32| compile_and_check(bench, WHOLE_GRID, 64 * groups);
    rows.extend(compare("checking 10000 work-groups".into(), launch(1000)?[1], launch(10_000)?[1]));
    Ok(rows)
}
