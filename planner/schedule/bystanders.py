"""Which changes the incident calls for. Any other change costs several times as much."""

from itertools import dropwhile

from planner.checker import Judgement
from planner.documents.plan import Situation
from planner.model.incident import Outage, Return, Withdrawal
from planner.model.prices import size_of
from planner.rules.follows import Follows
from planner.rules.problem import Problem
from planner.rules.run import Run
from planner.rules.same_slot import SameSlot
from planner.rules.together import Together
from planner.schedule.history import withdrawn_by
from planner.schedule.running_late import is_lateness

TRADING_PLACES = 2
"""A speaker who cannot make a slot trades with a neighbour in the run, before leaving it."""
_ROOM_LOST = ("availability", "seats")


def free_to_go_back(situation: Situation) -> set[str]:
    """If the only news is that incidents are over, the activities that their plans changed."""
    facts = situation.scenario.incident
    if not all(isinstance(fact, Withdrawal | Return) for fact in facts):
        return set()
    withdrawn, back = withdrawn_by(situation.scenario), {x.back for x in facts if isinstance(x, Return)}
    return {
        name
        for stage in situation.history
        if stage.hash in withdrawn
        or any(isinstance(x, Outage) and x.unavailable in back for x in stage.scenario.incident)
        for name in stage.changes
    }


def spare_bystanders(problem: Problem, untouched: Judgement, going_back: set[str]) -> None:
    """Set the jobs' factors. An activity is hit if it breaks something that no slip mends."""
    jobs, points = problem.jobs, problem.points
    findings = (*untouched.violations, *untouched.exceptions)
    hit = {name for each in findings if not is_lateness(each, problem) for name in each.activities}
    # A series makes up for what it loses by putting off the occurrences that follow.
    lost = {name for each in untouched.violations for name in each.activities} & hit - problem.asked.keys()
    series = (each.jobs for each in problem.promises if isinstance(each.rule, SameSlot))
    hit.update(name for names in series for name in dropwhile(lambda name: name not in lost, names))
    for names in (each.jobs for each in problem.promises if isinstance(each.rule, Follows | Together)):
        hit.update(() if hit.isdisjoint(names) else names)
    homeless = {name for each in untouched.violations if each.rule in _ROOM_LOST for name in each.activities}
    for job in (each for each in jobs.values() if each.asked is None):
        if job.id not in hit:
            job.is_bystander, job.factor, job.room_factor = True, points.bystander, points.bystander
        # A break keeps its room while it can.
        if job.is_break and job.slips and job.id not in homeless and job.activity.may.swap is None:
            job.may = job.may._replace(swap=False)
    touched = {name for each in findings for name in each.activities}.union(problem.asked)
    evicted = {
        name
        for each in untouched.violations
        if each.rule == "availability"
        for name in each.activities
        if each.subjects[0] in jobs[name].base.rooms
    }
    for run in (each.jobs for each in problem.promises if isinstance(each.rule, Run)):
        is_touched, is_evicted = not touched.isdisjoint(run), not evicted.isdisjoint(run)
        for job in (jobs[name] for name in run if name not in problem.asked):
            if is_evicted:
                job.factor = points.run
            elif is_touched:
                job.factor = min(job.factor, TRADING_PLACES)
            else:
                job.factor = job.room_factor = points.bystander**2 * points.run
    for job in (jobs[name] for name in going_back & jobs.keys()):
        job.is_bystander, job.factor, job.room_factor = False, 1, 1
    _let_small_sessions_give_way(problem, evicted)


def _let_small_sessions_give_way(problem: Problem, evicted: set[str]) -> None:
    """A run takes a whole room. A chair drops a few of the meetings there, and does not pass the trouble on
    through all the other small rooms."""

    def size(name: str) -> int:
        rooms = problem.jobs[name].base.rooms
        return max((size_of(problem.resources[room]) or 0 for room in rooms), default=0)

    in_runs = {name for each in problem.promises if isinstance(each.rule, Run) for name in each.jobs}
    if lost := max(map(size, in_runs & evicted), default=0):
        for name, job in problem.jobs.items():
            job.gives_way = job.is_bystander and name not in in_runs and 0 < size(name) < lost
