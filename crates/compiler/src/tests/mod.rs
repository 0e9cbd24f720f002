mod cpython;
mod example;
mod recorded;
