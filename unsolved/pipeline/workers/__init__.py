"""Run functions in other processes, here or on a Ray cluster, so that no paper can end a run.

The standard pools cannot stop one call, and give a worker no way to ask the driver for a model's
reply.
"""

from unsolved.pipeline.workers.pool import Workers

__all__ = ["Workers"]
