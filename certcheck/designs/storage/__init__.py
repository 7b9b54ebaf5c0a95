"""Where the numbers of X are kept, and how they are handed over a tile at a time."""

from certcheck.designs.storage.base import Storage, Tile, Transposed
from certcheck.designs.storage.dense import ArrayStorage, DenseStorage

__all__ = ["ArrayStorage", "DenseStorage", "Storage", "Tile", "Transposed"]
