//! How a fuzzer changes the bytes of a case. libFuzzer's own edits mostly move or spoil the seed, which gives an unrelated
//! program that is no better than a random one.

use wavediff_generator::Rng;

/// The bytes that give a whole program. Each later one changes one of its steps.
const SEED_BYTES: usize = 8;
/// The share of new programs. They find common code soonest, and changed ones find what lies beside rare code.
const NEW_PERCENT: u32 = 40;
/// The share of changed programs that go to another chip, level and options, which the first step draws.
const OTHER_BUILD_PERCENT: u32 = 35;

/// Changes the first `length` of some bytes, and returns the new length. It has the form of libFuzzer's custom mutator.
pub fn mutate_bytes(bytes: &mut [u8], length: usize, max_length: usize, seed: u32) -> usize {
    let (mut rng, room) = (Rng::from_seed(seed.into()), max_length.min(bytes.len()));
    // `cargo fuzz tmin` asks for a shorter input that fails too.
    if (SEED_BYTES..length).contains(&room) && rng.percent(50) {
        return rng.between(SEED_BYTES as u32, room as u32) as usize;
    } else if length < SEED_BYTES || room <= SEED_BYTES || rng.percent(NEW_PERCENT) {
        let length = room.min(SEED_BYTES);
        bytes[..length].copy_from_slice(&rng.word().to_le_bytes()[..length]);
        return length;
    }
    let mut length = length.min(room);
    let mut change = |step: u32, value: u8| {
        let at = (SEED_BYTES + step as usize).min(room - 1);
        bytes[length.min(at)..at].fill(0);
        (bytes[at], length) = (value, length.max(at + 1));
    };
    if rng.percent(OTHER_BUILD_PERCENT) {
        change(0, rng.word() as u8);
    }
    // Most programs have few steps, and a few have many.
    let steps = rng.pick(&[8, 16, 32, 96]);
    for _ in 0..rng.between(steps / 8, steps / 3) {
        change(rng.between(2, steps), rng.word() as u8);
    }
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mutant_keeps_its_seed_or_is_only_a_new_one() {
        let (mut kept, original) = (0, [7; 10]);
        for (seed, room) in (0..1000).zip([0, 5, 8, 9, 12, 200].into_iter().cycle()) {
            let mut bytes = [0xaa; 200];
            bytes[..10].copy_from_slice(&original);
            let length = mutate_bytes(&mut bytes, 10, room, seed);
            assert!(length <= room);
            if length > SEED_BYTES {
                assert_eq!(bytes[..SEED_BYTES], original[..SEED_BYTES]);
                assert!(bytes[..length].iter().filter(|&&byte| byte == 0xaa).count() < 4, "stale bytes are left");
                kept += 1;
            }
        }
        assert!((200..400).contains(&kept), "{kept}");
    }
}
