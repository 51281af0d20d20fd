"""Many fractures or bakes, on a Dask cluster. See docs/farm.md."""
from ._cluster import run
from ._jobs import Job, Outcome, fracture_jobs, sweep_jobs
from ._table import format_table, write_table

__all__ = ["Job", "Outcome", "format_table", "fracture_jobs", "run", "sweep_jobs", "write_table"]
