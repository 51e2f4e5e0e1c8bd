"""Word lists and tables that ship as plain data."""
