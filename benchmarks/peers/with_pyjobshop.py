"""PyJobShop. Its own objectives cannot price a swap or a move, so ours is set on the model that it builds."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyjobshop
from ortools.sat.python.cp_model import Domain
from pyjobshop.solvers.ortools import CPModel

from benchmarks.clock import Clock
from benchmarks.peers.instance import Instance
from benchmarks.peers.whole import Choice, plan_of, points
from benchmarks.peers.with_cpsat import Native, Reporter, search, settings


def _data(case: Instance) -> pyjobshop.ProblemData:
    model = pyjobshop.Model()
    resources, tasks, lost = {}, {}, []
    for name, each in case.resources.items():
        breaks = [(start, end) for start, end, units in each.closed if units == each.units]
        lost += [(name, *closure) for closure in each.closed if closure[2] < each.units]
        resources[name] = (
            model.add_machine(breaks) if each.units == 1 else model.add_renewable(each.units, breaks)
        )
    for name, task in case.tasks.items():
        tasks[name] = model.add_task(None, task.starts[0][0], task.starts[-1][1], optional=task.may_cancel)
        for room in task.rooms or [None]:
            uses = task.uses | ({room: 1} | case.resources[room].needs if room else {})
            demands = [amount if case.resources[used].units > 1 else 0 for used, amount in uses.items()]
            model.add_mode(tasks[name], [resources[used] for used in uses], task.length, demands)
    for name, task in case.tasks.items():
        for earlier in task.after:
            model.add_end_before_start(tasks[earlier], tasks[name])
    for name, start, end, units in lost:
        model.add_mode(model.add_task(None, start, start), [resources[name]], end - start, [units])
    return model.data()


def _published(case: Instance, data: pyjobshop.ProblemData) -> pyjobshop.Solution:
    placed, tasks = [], list(case.tasks.values())
    for number in range(data.num_tasks):
        task = tasks[number] if number < len(tasks) else None
        mode = data.task2modes(number)[task.rooms.index(task.room) if task and task.room else 0]
        start = task.start if task else data.tasks[number].earliest_start
        end, resources = start + data.modes[mode].duration, data.modes[mode].resources
        if task and task.dropped:
            placed.append(pyjobshop.ScheduledTask(-1, [], start, end, present=False))
        else:
            placed.append(pyjobshop.ScheduledTask(mode, resources, start, end))
    return pyjobshop.Solution(data, placed)


def solve(case: Instance, clock: Clock) -> None:
    case.refuse("walking time", "priced promises")
    clock.start()
    data = _data(case)
    built = CPModel(data)
    built.variables.warmstart(_published(case, data))
    say, choices = Native(built.model), {}
    for number, task in enumerate(case.tasks.values()):
        variable = built.variables.task_vars[number]
        modes = [built.variables.mode_vars[mode] for mode in data.task2modes(number)]
        built.model.add_linear_expression_in_domain(variable.start, Domain.from_intervals(task.starts))
        choices[task.id] = Choice(
            task, variable.start, variable.present, dict(zip(task.rooms, modes, strict=False))
        )
    built.model.minimize(say.total([points(say, case, choice) for choice in choices.values()]))
    search(built.model, Reporter(clock, lambda value: plan_of(choices, value)), clock, settings(case))


def shortest(path: Path, clock: Clock) -> None:
    """A PSPLIB file with PyJobShop's own reader and objective. A plan is each task's start and mode."""
    data = pyjobshop.read(path, "psplib")
    clock.start()
    built = CPModel(data)

    def plan(value: Callable[[Any], int]) -> list[tuple[int, int]]:
        return [
            (
                value(task.start),
                [value(built.variables.mode_vars[m]) for m in data.task2modes(number)].index(1),
            )
            for number, task in enumerate(built.variables.task_vars)
        ]

    search(built.model, Reporter(clock, plan), clock, settings(None))
