"""What a job asks of a scheduler. Attempts count from 1, and each asks for more."""

import math

from outclass.workflow.bundles import LONGEST_SECONDS, Bundle

_LIBRARIES_MB = 4000  # torch with CUDA, and a dataset
_MB_PER_MILLION_WEIGHTS = 40  # with embeddings, the best epoch's copy and a checkpoint
_START_MINUTES = 10  # imports are slow on a shared file system
_GPU_SPEEDUP = 10  # over one core; assumed, and meant to be low


def memory_mb(bundle: Bundle, attempt: int) -> int:
    millions = 0 if bundle.derived else max(job.run.encoder.million_weights for job in bundle.jobs)
    return math.ceil(_LIBRARIES_MB + _MB_PER_MILLION_WEIGHTS * millions) * attempt


def minutes(bundle: Bundle, attempt: int) -> int:
    """The first hour counts in full: short runs gain little from a GPU, and the estimate may
    already rest on runs that a GPU made.
    """
    first = min(bundle.seconds, LONGEST_SECONDS)
    rest = (bundle.seconds - first) / (1 if bundle.derived else _GPU_SPEEDUP)
    return (_START_MINUTES + math.ceil((first + rest) / 60)) * 2 ** (attempt - 1)
