//! Holds the interpreter, and the emulator on the built-in compiler's code, to plain Rust on whole kernels.

use std::cmp::Reverse;

use wavediff::{Argument, Builtin, Job, Value};

use crate::support::Case;

fn words(count: u32) -> Vec<u32> {
    (1..=count).map(|index| index.wrapping_mul(index).wrapping_mul(0x9e37_79b9).rotate_left(index)).collect()
}

/// Runs a kernel of the corpus on both sides, with its own launch and these buffers, and compares what it stores.
fn assert_stores(kernel: &str, inputs: &[(usize, &[u32])], expected: &[(usize, Vec<u8>)]) {
    let case = Case::all(&format!("{kernel}.ll")).remove(0);
    let arguments = inputs.iter().map(|(position, words)| Argument::at(*position, Value::words(words.iter().copied())));
    let mut options = case.options.clone();
    options.arguments.extend(arguments);
    let functions = case.functions();
    let build = Job::new(case.source(), &functions, &options).unwrap().build(&Builtin).unwrap();
    let interpreted = wavediff::interpret(&case.module, functions[0], &options).unwrap();
    for outputs in [interpreted, wavediff::run_build(&case.module, functions[0], &build, &options).unwrap()] {
        for (position, bytes) in expected {
            let mut stored = vec![0; bytes.len()];
            for output in outputs.iter().filter(|output| output.argument == position.to_string()) {
                stored[output.offset as usize..][..output.bytes.len()].copy_from_slice(&output.bytes);
            }
            assert_eq!(&stored, bytes, "argument {position}");
        }
    }
}

fn bytes(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn matrix_product() {
    let (m, n, k) = (20, 27, 40);
    let floats = |count| words(count).into_iter().map(|word| word as i32 as f32 / 3e8).collect::<Vec<f32>>();
    let (a, b) = (floats(800), floats(1080));
    let cell = |at: usize| (0..k).fold(0.0, |sum, i| a[at / n * k + i].mul_add(b[i * n + at % n], sum)).to_bits();
    let bits = |floats: &[f32]| floats.iter().map(|float| float.to_bits()).collect::<Vec<u32>>();
    assert_stores("kernels/matmul_tiled", &[(0, &bits(&a)), (1, &bits(&b))], &[(2, bytes((0..m * n).map(cell)))]);
}

#[test]
fn matrix_instruction() {
    let (a, b): (Vec<f32>, Vec<f32>) = (0..64).map(|at| (at as f32 / 7.0, 1.5 - (at * at) as f32)).unzip();
    let cell = |at: usize| (0..4).fold(0.0, |sum, k| a[at / 16 * 4 + k].mul_add(b[k * 16 + at % 16], sum)).to_bits();
    let [a_bits, b_bits] = [&a, &b].map(|floats| floats.iter().map(|float| float.to_bits()).collect::<Vec<u32>>());
    assert_stores("matrix/product", &[(0, &a_bits), (1, &b_bits)], &[(2, bytes((0..256).map(cell)))]);
}

#[test]
fn descending_sort() {
    let keys = words(450);
    let mut order: Vec<u16> = (0..450).collect();
    order.chunks_mut(256).for_each(|tile| tile.sort_by_key(|&index| Reverse(keys[usize::from(index)] as i32)));
    let sorted = bytes(order.iter().map(|&index| keys[usize::from(index)]));
    assert_stores(
        "kernels/bitonic_sort",
        &[(0, &keys)],
        &[(0, sorted), (1, order.iter().flat_map(|it| it.to_le_bytes()).collect())],
    );
}

#[test]
fn exclusive_scan() {
    let input = words(700);
    let sum = |words: &[u32]| words.iter().fold(0u32, |sum, word| sum.wrapping_add(*word));
    let scanned = (0..700).map(|index| sum(&input[index / 256 * 256..index]));
    assert_stores(
        "kernels/prefix_scan",
        &[(0, &input)],
        &[(1, bytes(scanned)), (2, bytes(input.chunks(256).map(sum)))],
    );
}

#[test]
fn histogram() {
    let pixels = words(3000);
    let mut bins = [0; 256];
    for [red, green, blue, alpha] in pixels.iter().map(|pixel| pixel.to_le_bytes().map(usize::from)) {
        bins[(77 * red + 150 * green + 29 * blue + 128) >> 8] += u32::from(alpha >= 16);
    }
    let brightest = bins.iter().rposition(|&count| count > 0).unwrap() as u32;
    assert_stores("kernels/histogram", &[(0, &pixels)], &[(1, bytes(bins)), (2, bytes([brightest]))]);
}
