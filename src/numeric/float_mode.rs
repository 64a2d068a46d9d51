//! Flushes subnormal floats to zero for a while. Tiny probabilities make many of them, and some
//! processors take a hundred times longer over each.

/// Runs `work` with subnormals flushed and rounding to nearest, then restores the thread's mode,
/// even after a panic.
pub fn flushing<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(u64);
    impl Drop for Restore {
        fn drop(&mut self) {
            exchange(self.0);
        }
    }
    let _restore = Restore(exchange(FLUSHING));
    work()
}

/// The life of a pool thread, for [`crate::base::threads::run`].
pub fn pool_thread(life: &mut dyn FnMut()) {
    flushing(life);
}

/// MXCSR: every exception masked, flush to zero, denormals are zero. FPCR: flush to zero.
const FLUSHING: u64 = if cfg!(target_arch = "x86_64") { 0x9fc0 } else { 1 << 24 };

#[cfg(target_arch = "x86_64")]
fn exchange(mode: u64) -> u64 {
    let (new, mut old) = (mode as u32, 0u32);
    // SAFETY: both operands point at live 32-bit values, and `mode` has no reserved bit set.
    unsafe {
        std::arch::asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &raw mut old, in(reg) &raw const new, options(nostack))
    };
    old.into()
}

#[cfg(target_arch = "aarch64")]
fn exchange(mode: u64) -> u64 {
    let old;
    // SAFETY: FPCR is readable and writable in user mode.
    unsafe { std::arch::asm!("mrs {}, fpcr", "msr fpcr, {}", out(reg) old, in(reg) mode, options(nostack)) };
    old
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn exchange(mode: u64) -> u64 {
    mode
}

#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use std::hint::black_box;

    #[test]
    fn the_mode_holds_only_inside() {
        let subnormal = || black_box(black_box(f32::MIN_POSITIVE) / black_box(4.0)).to_bits();
        assert_eq!(super::flushing(subnormal), 0);
        assert_eq!(subnormal(), 1 << 21);
    }
}
