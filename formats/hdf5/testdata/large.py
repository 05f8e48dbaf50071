"""Writes into a folder a file of 100,000 chunks for each index that can hold so many, and prints their names."""
import json
import os
import sys

import h5py
import numpy as np

os.chdir(sys.argv[1])
values = np.arange(100_000, dtype="i4").reshape(10, -1)
indexes = {
    "old_tree.h5": ("earliest", None), "fixed_array.h5": ("latest", None),
    "extensible_array.h5": ("latest", (None, 10_000)), "tree.h5": ("latest", (None, None)),
}
for name, (libver, maxshape) in indexes.items():
    with h5py.File(name, "w", libver=libver) as f:
        d = f.create_dataset("v", values.shape, values.dtype, chunks=(1, 1), maxshape=maxshape)
        for row in range(len(values)):
            d[row] = values[row]
json.dump(list(indexes), sys.stdout)
