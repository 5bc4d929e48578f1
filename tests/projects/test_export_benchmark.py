"""The export benchmark excuses a difference only if the file as it came shows the same one."""

from types import SimpleNamespace

import pytest

from benchmarks.projects import outcomes
from tests.support.project_files import planned_dates
from tests.support.site import best

OTHER = ["2031-03-06T08:00", "2031-03-06T17:00"]


def seen(read, moved=None, uneven=()):
    return {
        "read": {"pour": read},
        "recalculated": {"pour": OTHER if moved else read},
        "moved": {"pour": moved} if moved else {},
        "uneven": uneven,
    }


@pytest.fixture
def pour():
    plan = best(overrun="dig=1wd")
    return SimpleNamespace(task=plan.project.tasks[1], dates=planned_dates(plan)["pour"])


@pytest.mark.parametrize(
    ("before", "after", "uneven", "outcome"),
    [
        (None, None, (), "kept"),
        ([0, -480], [0, -480], (), "moved by as much in the file as it came"),
        ([0, -480], [0, -960], (), "WRONG"),
        (None, [0, -480], ("pour",), "ENDS EARLY, being split or contoured"),
        (None, [-480, -480], ("pour",), "WRONG"),
    ],
)
def test_a_recalculated_task(pour, before, after, uneven, outcome):
    assert outcomes(pour.task, seen(OTHER, before), seen(pour.dates, after, uneven)) == (
        "as planned",
        outcome,
    )


def test_a_task_that_the_plan_moves_may_not_keep_the_file_s_dates(pour):
    assert outcomes(pour.task, seen(OTHER), seen(OTHER)) == ("WRONG", "WRONG")
