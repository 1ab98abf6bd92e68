//! What everyday use costs from start to exit, and what a large launch adds.

use anyhow::Result;

use crate::row::{Bound, Row, rounded};
use crate::scaling::{WHOLE_GRID, arithmetic, compile_and_check, kernel};
use crate::{Bench, measure};

const MILLION: u32 = 1 << 20;

pub(crate) fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let file = bench.write("small.ll", &kernel("small", &arithmetic(30)))?;
    let small = measure::process(std::process::Command::new(&bench.wavediff).arg("check").arg(file), 20)?;
    let row = |what: &str, beside: String, figure: f64, unit: &'static str, most| Row {
        what: what.into(),
        measured: rounded(figure) + unit,
        beside,
        figure,
        unit,
        bound: Bound::AtMost(most),
    };
    // Without the group's id, all groups store the same to the same 256 bytes.
    let few_bytes =
        WHOLE_GRID.replace("%group, 64", "%group, 0").replace("load i32, ptr addrspace(1) %slot", "add i32 %item, 1");
    let launch =
        |text: &str, work_items| Ok::<_, anyhow::Error>(compile_and_check(bench, text, work_items)?[1].megabytes);
    let (one_group, all_groups) = (launch(&few_bytes, 64)?, launch(&few_bytes, MILLION)?);
    let buffer_megabytes = f64::from(4 * MILLION) / 1e6;
    let large_buffer = launch(WHOLE_GRID, MILLION)?;
    let cpu_time = format!("its CPU time: {} ms", rounded(small.cpu_seconds * 1e3));
    Ok(vec![
        row("checking a small file, from start to exit", cpu_time, small.wall_seconds * 1e3, " ms", 20.0),
        row("the memory for that", String::new(), small.megabytes, " MB", 50.0),
        Row {
            figure: all_groups / one_group,
            unit: "×",
            ..row(
                "a million work-items on a buffer of 256 bytes",
                format!("one group: {} MB", rounded(one_group)),
                all_groups,
                " MB",
                1.5,
            )
        },
        Row {
            figure: large_buffer / buffer_megabytes,
            unit: "×",
            ..row(
                "a million work-items that each update a word",
                format!("the buffer: {} MB", rounded(buffer_megabytes)),
                large_buffer,
                " MB",
                50.0,
            )
        },
    ])
}
