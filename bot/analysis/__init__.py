"""Pure functions over records: no I/O and no clock."""
