import asyncio
import gc
import threading
import weakref

from tests.support.waiting import until


class Knot:
    def __init__(self):
        self.itself = self


def tie(count):
    return [Knot() for _ in range(count)]


async def allocate_until(condition):
    kept = []
    await until(lambda: kept.append(tie(6000)) or condition())


async def test_another_threads_cycles_die_on_the_windows_thread():
    died_on = []

    def leave_garbage():
        weakref.finalize(Knot(), lambda: died_on.append(threading.current_thread()))
        tie(50_000)

    await asyncio.to_thread(leave_garbage)
    await until(lambda: died_on)
    assert died_on == [threading.main_thread()]


async def test_a_cycle_that_has_lived_long_dies_too():
    def middle_collections():
        return gc.get_stats()[1]["collections"]

    await allocate_until(gc.get_freeze_count)
    knot, before = Knot(), middle_collections()
    await allocate_until(lambda: middle_collections() > before)
    watch = weakref.ref(knot)
    del knot
    await allocate_until(lambda: not watch())
