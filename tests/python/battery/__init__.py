"""A home battery, written as a student would: three modules, a dataclass and a table."""
