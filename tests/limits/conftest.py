"""Each stated limit, just under and just over. `make soak` runs these; `make test` leaves them out."""

import gc
import resource

import pytest

from roost.host import heap
from roost.model.limits import MIB

MEMORY_CAP = 1024 * MIB


@pytest.fixture(autouse=True)
def memory_cap():
    """Each process that a trial starts inherits the cap. Past it, an allocation fails."""
    heap.share_among_threads()  # as the app does; here the runtime is in the test's process
    gc.collect()  # what earlier trials left would count against this one
    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_DATA, before)
