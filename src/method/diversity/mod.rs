//! Methods that also seek different behaviour.

mod archive;
mod bandit;
mod grid;
mod kernel;
mod members;
#[cfg(test)]
mod tests;

crate::register::register!(super::MethodEntry {
    dvd: [DVD],
    ns_es: [NS_ES, NSR_ES, NSRA_ES],
    ns_ga: [NS_GA],
    map_elites: [MAP_ELITES],
    cma_mae: [CMA_MAE],
});
