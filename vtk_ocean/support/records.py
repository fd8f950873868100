"""A kernel's working arrays, as one NumPy record.

A record goes from one compiled function to the next as a pointer, and its arrays' shapes are constants. A
tuple of arrays goes as hundreds of numbers, which are slow to compile.
"""

import numpy as np


def new_record(layout: np.dtype) -> np.record:
    """Zeros, whose fields are attributes, in Python as in a kernel."""
    record: np.record = np.zeros(1, layout).view(np.recarray)[0]
    return record
