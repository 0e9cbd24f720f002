mod cpython;
mod diagnostics;
mod example;
mod recorded;
