//! Methods that follow reward alone.

pub(super) mod adam;
pub(super) mod cma;

crate::register::register!(super::MethodEntry {
    es: [ES],
    ars: [ARS],
    cma_es: [CMA_ES],
    sep_cma_es: [SEP_CMA_ES],
    pgpe: [PGPE],
    snes: [SNES],
    ga: [GA],
    random: [RANDOM],
});
