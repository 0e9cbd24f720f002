//! Maximises a function of your own: `cargo run --release --example ask_tell`.

use evotab::Optimizer;

/// Rosenbrock's valley, upside down. Its top is at (1, 1).
fn height(point: &[f32]) -> f64 {
    let (x, y) = (f64::from(point[0]), f64::from(point[1]));
    -(100.0 * (y - x * x) * (y - x * x) + (1.0 - x) * (1.0 - x))
}

fn main() -> Result<(), evotab::Error> {
    let mut optimizer = Optimizer::new("algo=cma-es&seed=1", &[-1.0, 1.0])?;
    while !optimizer.converged() {
        let scores: Vec<f64> = optimizer.ask().iter().map(|point| height(point)).collect();
        optimizer.tell(&scores)?;
    }
    println!("the top is at {:?}", optimizer.best());
    Ok(())
}
