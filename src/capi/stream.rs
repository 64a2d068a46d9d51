//! The two forms of a call that answers sentence after sentence: from file to file, and from memory to memory.

use std::io::Write;

use libc::{c_char, c_void};

use super::buffer::tw_buffer;
use super::error::{tw_error, tw_status};
use super::guard::{create, file, guard, memory, offer, path_of};
use crate::base::error::Result;
use crate::format::files::{Source, write_whole};
use crate::format::stream::Notice;

pub(super) unsafe fn to_file(
    (input, output): (*const c_char, *const c_char),
    refused: *mut usize,
    error: *mut *mut tw_error,
    answer: impl FnOnce(Source, &mut dyn Write, &mut dyn FnMut(Notice)) -> Result<()>,
) -> tw_status {
    unsafe {
        guard(error, || {
            let source = file(input)?;
            write_whole(path_of(output)?, |out| counting(refused, |notify| answer(source, out, notify)))
        })
    }
}

pub(super) unsafe fn to_memory(
    (bytes, length, output): (*const c_void, usize, *mut *mut tw_buffer),
    refused: *mut usize,
    error: *mut *mut tw_error,
    answer: impl FnOnce(Source, &mut dyn Write, &mut dyn FnMut(Notice)) -> Result<()>,
) -> tw_status {
    unsafe {
        create(output, error, || {
            let source = memory(bytes, length)?;
            tw_buffer::written(|out| counting(refused, |notify| answer(source, out, notify)))
        })
    }
}

/// Counts the sentences that a stream refuses or, if `refused` is NULL, fails with the first.
unsafe fn counting(refused: *mut usize, stream: impl FnOnce(&mut dyn FnMut(Notice)) -> Result<()>) -> Result<()> {
    let (mut count, mut first) = (0, None);
    stream(&mut |notice| {
        if let Notice::Refused(error) = notice {
            count += 1;
            first.get_or_insert(error);
        }
    })?;
    unsafe { offer(refused, count) };
    first.filter(|_| refused.is_null()).map_or(Ok(()), Err)
}
