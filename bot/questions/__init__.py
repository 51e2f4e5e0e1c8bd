"""Text becomes a typed query (`reading`), and one engine answers it (`answers`). Nothing here does I/O."""
