"""What each model's files mean but do not say, put into CF's words before anything is looked for.

A dialect adds attributes, and variables that are worked out when they are read. It reads no field itself, and
may be applied twice.
"""

from collections.abc import Sequence

from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.dialects import coastal, deltares, mitgcm, open_ocean

DIALECTS = (
    coastal.topologies,
    coastal.schism,
    coastal.fvcom,
    deltares.delft3d_flow,
    deltares.dflow_fm,
    mitgcm.grid,
    open_ocean.fesom,
    open_ocean.hycom,
    open_ocean.nemo,
)
ACROSS_FILES = (coastal.schism_clocks, mitgcm.diagnostics)


def spell_as_cf(datasets: Sequence[Dataset]) -> None:
    for dataset in datasets:
        for dialect in DIALECTS:
            dialect(dataset)
    for completion in ACROSS_FILES:
        completion(datasets)
