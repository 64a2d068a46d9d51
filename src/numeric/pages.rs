//! Large buffers. Touching fresh memory costs a fault for each page, which is slower than copying a file into it.

/// An empty buffer with room for `bytes` if memory allows, on huge pages where the system gives them on request.
pub fn large_buffer(bytes: usize) -> Vec<u8> {
    let mut buffer = Vec::new();
    let _ = buffer.try_reserve_exact(bytes);
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let room = buffer.spare_capacity_mut();
        let skipped = room.as_ptr().align_offset(HUGE_PAGE).min(room.len());
        let pages = &mut room[skipped..];
        if pages.len() >= HUGE_PAGE {
            // SAFETY: the pages lie within the buffer, and the advice changes none of their contents.
            unsafe {
                libc::madvise(pages.as_mut_ptr().cast(), pages.len() / HUGE_PAGE * HUGE_PAGE, libc::MADV_HUGEPAGE)
            };
        }
    }
    buffer
}
