"""Frames that stay in one block of memory."""

import resource

from planner.stack import on_roomy_stack


def dive(depth):
    return depth and dive(depth - 1)


def pages_touched_by_diving():
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    for _ in range(1000):
        dive(600)
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before


def test_deep_calls_do_not_map_memory_each_time():
    assert on_roomy_stack(pages_touched_by_diving) < 500


def test_the_work_is_given_its_arguments():
    assert on_roomy_stack(divmod, 7, 2) == (3, 1)
