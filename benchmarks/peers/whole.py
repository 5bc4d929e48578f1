"""The whole timetable as optional intervals, with the exact objective and a value hinted for every variable.

CP-SAT and CPMpy both build this model, each through its own `Language`.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple, Protocol

from benchmarks.peers.instance import Instance, Plan, Promise, Span, Task


class Use(NamedTuple):
    start: Any
    length: int
    present: Any
    amount: int = 1


class Language(Protocol):
    def flag(self, hint: bool) -> Any: ...
    def number(self, runs: Sequence[Span], hint: int) -> Any: ...
    def total(self, terms: Sequence[Any]) -> Any: ...
    def require(self, condition: Any, *when: Any) -> None: ...
    def share(self, uses: Sequence[Use], units: int) -> None: ...


@dataclass
class Choice:
    task: Task
    start: Any
    held: Any
    rooms: dict[str, Any]

    @property
    def end(self) -> Any:
        return self.start + self.task.length


def points(say: Language, case: Instance, choice: Choice) -> Any:
    """One task's points, with a variable of their own so that core-based search sees a term a task."""
    task, start, held = choice.task, choice.start, choice.held
    cap = case.longest_shift // case.step
    moved, shift = say.flag(False), say.number([(0, cap)], 0)
    near = [say.flag(True)] if case.horizon > cap else []
    say.require(start == task.start, ~moved)
    say.require(shift >= start - task.start, *near)
    say.require(shift >= task.start - start, *near)
    say.require(shift >= moved)
    say.require(moved <= held)
    for flag in near:
        say.require(shift == cap, ~flag)
    terms = [case.move * moved, case.step * shift, case.cancel * (1 - held)]
    if task.room:
        terms.append(case.swap * (held - choice.rooms[task.room]))
    own = say.number([(0, case.cancel + case.move + case.longest_shift)], case.cancel * task.dropped)
    say.require(own == say.total(terms))
    return task.weight * own


def plan_of(choices: dict[str, Choice], value: Callable[[Any], int]) -> Plan:
    plan: Plan = {}
    for name, choice in choices.items():
        task, start = choice.task, value(choice.start)
        if not value(choice.held):
            plan[name] = None
        elif task.room and not value(choice.rooms[task.room]):
            plan[name] = start, next(room for room, flag in choice.rooms.items() if value(flag))
        elif start != task.start:
            plan[name] = start, task.room
    return plan


class WholeModel:
    def __init__(self, say: Language, case: Instance) -> None:
        self.say, self.case = say, case
        self.choices = {name: self._choice(task) for name, task in case.tasks.items()}
        self._zones: dict[tuple[str, int], Any] = {}
        self._room_numbers = {
            room: number
            for number, room in enumerate(sorted({r for t in case.tasks.values() for r in t.rooms}))
        }
        self._resources()
        for choice in self.choices.values():
            for earlier in map(self.choices.get, choice.task.after):
                say.require(earlier.end <= choice.start, choice.held)
                say.require(choice.held <= earlier.held)
        terms = [points(say, case, choice) for choice in self.choices.values()]
        self.objective = say.total([*terms, *map(self._promise, case.promises)])

    def _choice(self, task: Task) -> Choice:
        say, kept = self.say, not task.dropped
        held = say.flag(kept)
        rooms = {room: say.flag(kept and room == task.room) for room in task.rooms}
        if rooms:
            say.require(say.total(list(rooms.values())) == held)
        if not task.may_cancel:
            say.require(held == 1)
        return Choice(task, say.number(task.starts, task.start), held, rooms)

    def _resources(self) -> None:
        say, resources = self.say, self.case.resources
        uses: dict[str, list[Use]] = defaultdict(list)
        users: dict[str, list[Choice]] = defaultdict(list)
        for choice in self.choices.values():
            task = choice.task
            taken = [(name, choice.held, amount) for name, amount in task.uses.items()]
            taken += [(room, flag, 1) for room, flag in choice.rooms.items()]
            for need in {need for room in task.rooms for need in resources[room].needs.items()}:
                needing = [room for room in task.rooms if need in resources[room].needs.items()]
                flag = say.flag(task.room in needing and not task.dropped)
                say.require(flag == say.total([choice.rooms[room] for room in needing]))
                taken.append((need[0], flag, need[1]))
            for name, flag, amount in taken:
                uses[name].append(Use(choice.start, task.length + resources[name].changeover, flag, amount))
            for name in task.uses:
                users[name].append(choice)
        for name, taking in uses.items():
            resource = resources[name]
            # A changeover may run on into a closure, so the closure starts that much later here.
            taking += [
                Use(start + resource.changeover, end - start - resource.changeover, True, units)
                for start, end, units in resource.closed
                if end - start > resource.changeover
            ]
            if sum(use.amount for use in taking) > resource.units:
                say.share(taking, resource.units)
            if resource.travels and self.case.walks:
                for first, second in combinations(users[name], 2):
                    self._walk(first, second)

    def _zone(self, choice: Choice, zones: dict[str, int]) -> Any:
        key = choice.task.id, id(zones)
        if key not in self._zones:
            hint = 0 if choice.task.dropped else zones[choice.task.room]
            self._zones[key] = self.say.number([(0, max(zones.values()))], hint)
            terms = [zones[room] * flag for room, flag in choice.rooms.items()]
            self.say.require(self._zones[key] == self.say.total(terms))
        return self._zones[key]

    def _apart(self, first: Choice, second: Choice, gap: Any, *when: Any) -> None:
        before = self.say.flag(first.task.start < second.task.start)
        self.say.require(first.end + gap <= second.start, before, first.held, second.held, *when)
        self.say.require(second.end + gap <= first.start, ~before, first.held, second.held, *when)

    def _walk(self, first: Choice, second: Choice) -> None:
        for time, zones in self.case.walks:
            across = self.say.flag(zones[first.task.room] != zones[second.task.room])
            same = self._zone(first, zones) == self._zone(second, zones)
            self.say.require(same, ~across, first.held, second.held)
            self._apart(first, second, time, across)

    def _promise(self, promise: Promise) -> Any:
        say, members = self.say, [self.choices[name] for name in promise.tasks]
        lost = promise.rule in ("happens", "window") and any(each.task.dropped for each in members)
        kept = [] if promise.points is None else [say.flag(not lost)]
        if promise.rule in ("happens", "window"):
            for member in members:
                say.require(member.held == 1, *kept)
                if promise.ends_by is not None:
                    say.require(member.end <= promise.ends_by, *kept)
            return promise.points * (1 - kept[0]) if kept else 0
        for (at, first), (to, second) in combinations(enumerate(members), 2):
            if promise.rule == "apart":
                self._apart(first, second, 0, *kept)
                continue
            between = members[at + 1 : to]
            if not all(each.task.may_cancel for each in between):
                continue
            neighbours = [first.held, second.held, *(~each.held for each in between), *kept]
            say.require(first.end <= second.start, *neighbours)
            if promise.rule == "block" and not between:
                say.require(second.start - first.start <= second.task.start - first.task.start, *neighbours)
            if promise.rule == "block":
                rooms = (self._zone(each, self._room_numbers) for each in (first, second))
                say.require(next(rooms) == next(rooms), *neighbours)
        return promise.points * (1 - kept[0]) if kept else 0
