//! Maximum-weight independent set as an integer programme in HiGHS: a 0-1 variable for each vertex, and a
//! constraint for each clique.

use std::ffi::{c_char, c_int, c_void};

use highs::{HighsModelStatus, HighsSolutionStatus, RowProblem, Sense};
use highs_sys::{HighsCallbackDataIn, HighsCallbackDataOut};

use super::graph::Graph;
use super::independent::Stop;
use crate::base::error::{Error, ErrorKind, Result};

pub fn check_available() -> Result<()> {
    Ok(())
}

/// The best set found from `start`, and a proven upper bound if there is one yet. The cliques must hold every edge.
pub fn solve(graph: &Graph, cliques: &[Vec<u32>], start: &[bool], stop: Stop) -> Result<(Vec<bool>, Option<i64>)> {
    let mut problem = RowProblem::default();
    let columns: Vec<_> =
        graph.weights.iter().map(|&weight| problem.add_integer_column(weight as f64, 0..=1)).collect();
    cliques
        .iter()
        .for_each(|clique| problem.add_row(..=1, clique.iter().map(|&vertex| (columns[vertex as usize], 1.0))));
    let mut model = problem.try_optimise(Sense::Maximise).map_err(fault)?;
    // With one thread it starts no workers, which would outlive the model. Its default gap is not a proof.
    model.try_set_option("threads", 1).map_err(fault)?;
    model.try_set_option("mip_rel_gap", 0.0).map_err(fault)?;
    // Neither can be interrupted, and after the reductions neither pays.
    model.try_set_option("presolve", "off").map_err(fault)?;
    model.try_set_option("mip_heuristic_run_feasibility_jump", false).map_err(fault)?;
    let start_values: Vec<_> = start.iter().map(|&chosen| f64::from(chosen)).collect();
    model.try_set_solution(Some(&start_values), None, None, None).map_err(fault)?;
    // SAFETY: the model is alive, and is solved and dropped while `stop` still is.
    unsafe {
        highs_sys::Highs_setCallback(model.as_mut_ptr(), Some(interrupt), std::ptr::from_ref(&stop).cast_mut().cast());
        highs_sys::Highs_startCallback(model.as_mut_ptr(), highs_sys::kHighsCallbackMipInterrupt);
    }
    let solved = model.try_solve().map_err(fault)?;
    let chosen = match solved.primal_solution_status() {
        HighsSolutionStatus::Feasible => solved.get_solution().columns().iter().map(|&value| value > 0.5).collect(),
        _ => start.to_vec(),
    };
    let bound = solved.double_info_value(c"mip_dual_bound").map_err(fault)?;
    // Weights are whole, so a finished search proves the nearest whole number. Otherwise leave room for rounding.
    let rounded = if solved.status() == HighsModelStatus::Optimal {
        bound.round()
    } else {
        (bound * (1.0 + 1e-7) + 1e-3).floor()
    };
    Ok((chosen, Some(rounded as i64).filter(|&bound| bound >= graph.total(start) && bound < i64::MAX)))
}

fn fault(cause: impl std::fmt::Debug) -> Error {
    Error::new(ErrorKind::Internal, format!("HiGHS failed: {cause:?}"))
}

unsafe extern "C" fn interrupt(
    _: c_int,
    _: *const c_char,
    _: *const HighsCallbackDataOut,
    reply: *mut HighsCallbackDataIn,
    stop: *mut c_void,
) {
    // SAFETY: HiGHS passes a valid reply to an interrupt callback, and the pointer that `solve` gave it.
    unsafe { (*reply).user_interrupt = (*stop.cast::<Stop>())().into() }
}
