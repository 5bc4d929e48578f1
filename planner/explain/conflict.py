"""From "no plan exists" to a minimal infeasible core: the activities and assumptions that cannot all hold.

Each test is an ordinary search or a count, so every member is dropped on a proof. CP-SAT's own assumption
core is not used: with an objective, it names every assumption.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

from planner.checker import check
from planner.documents.explanations import Cause, Conflict
from planner.errors import InternalError
from planner.explain.assumptions import FORBIDDEN_WORDS, Assumption, Assumptions
from planner.explain.counting import FEW, compulsory, shortage, troubled
from planner.explain.edits import with_event
from planner.explain.effort import Effort
from planner.explain.question import Posed, Question, pose
from planner.explain.subset import subset
from planner.graph.facts import length_text
from planner.model.findings import SearchStatus
from planner.model.job import Job
from planner.model.time import DAY, duration_text
from planner.model.windows import Period
from planner.model.wording import Say, names
from planner.rules.base import GroupRule
from planner.rules.follows import Follows
from planner.rules.problem import Problem
from planner.schedule.resolve import resolve
from planner.solver import Limits

Item = TypeVar("Item", bound=Hashable)
PROBE_WORK = 1.5
MOST_ROUNDS = 12
LONGEST_CHAIN = 12


class Core(NamedTuple):
    activities: tuple[str, ...]
    assumptions: tuple[Assumption, ...]
    conflict: Conflict


class Subproblems:
    """Poses a question again with only some activities, and with some assumptions lifted."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self._resolved: dict[tuple[Assumption, ...], Problem] = {(): question.problem}

    def _lifted(self, lifts: tuple[Assumption, ...]) -> Problem:
        if lifts not in self._resolved:
            situation, problem = self.question.situation, self.question.problem
            if situation.event.hours is not None and not problem.project:
                # A project's days depend on its incident. Lifting a fact must not take any away.
                situation = with_event(situation, hours=tuple(Period(*span) for span in problem.hours))
            for each in lifts:
                situation = each.in_situation(situation) if each.in_situation else situation
            self._resolved[lifts] = resolve(situation)
        return self._resolved[lifts]

    def pose(self, activities: Collection[str], lifted: Sequence[Assumption] = ()) -> Posed:
        problem = subset(self._lifted(tuple(each for each in lifted if each.in_situation)), set(activities))
        for each in lifted:
            problem = each.in_problem(problem) if each.in_problem else problem
        dropped = [each.source for each in lifted if each.kind == "request"]
        return pose(problem, (each for each in self.question.requests if each not in dropped))


def _neighbours(problem: Problem, core: set[str]) -> Iterator[str]:
    """The activities that share a link, a rule or an irreplaceable resource with those in `core`."""
    for earlier, later, _ in problem.links:
        yield from (earlier.id, later.id) if earlier.id in core or later.id in core else ()
    for _, rule, jobs, _ in problem.promises:
        if rule.strength == "hard" and isinstance(rule, GroupRule) and len(jobs) <= FEW:
            yield from () if core.isdisjoint(jobs) else jobs
    for job in map(problem.jobs.__getitem__, core):
        for name in (*job.mode.rooms, *job.mode.uses):
            if not (job.may.swap and problem.resources[name].kind):
                yield from (user.id for user, _, _ in problem.base_uses.get(name, ()))


def _relevant(problem: Problem) -> set[str]:
    """The activities that can be in a core. One that may simply be cancelled blocks no other."""
    rigid = (j.id for j in problem.jobs.values() if j.started or j.activity.plenary or j.state == "cancelled")
    groups = (each for each in problem.promises if isinstance(each.rule, Follows))
    return {*compulsory(problem), *rigid, *problem.asked, *(name for each in groups for name in each.jobs)}


def locate(question: Question, effort: Effort) -> set[str] | None:
    """A set of activities that is proved to have no plan by itself, grown from the displaced ones."""
    subproblems, whole = Subproblems(question), question.posed.problem
    if counted := shortage(question.posed):
        return {*counted.needing, *counted.others}
    if whole.project:
        from planner.solver.projects.repair import blocked_chain

        chain = blocked_chain(*question.posed, Limits(seconds=effort.left, stop=effort.stop))
        if chain and effort.any_plan(subproblems.pose(chain), PROBE_WORK).status == "INFEASIBLE":
            return set(chain)
    relevant = _relevant(whole)
    rest = subproblems.pose(relevant).problem
    core = relevant if len(relevant) <= FEW else troubled(rest) & relevant
    for number in range(MOST_ROUNDS):
        outcome = effort.any_plan(subproblems.pose(core), PROBE_WORK)
        if outcome.repair is None:
            return core if outcome.status == "INFEASIBLE" else None
        judged = check(rest, outcome.repair)
        fresh = judged.offenders
        fresh.update(_neighbours(rest, core) if judged.violations and number % 2 == 0 else ())
        if not (fresh := (fresh & relevant) - core):
            break
        core = core | fresh
    return None


def minimal_core(
    items: Sequence[Item], status: Callable[[list[Item]], SearchStatus], effort: Effort
) -> list[Item]:
    """A deletion filter: drop items, earlier ones first, for as long as the rest stays infeasible.

    Items are dropped in chunks, and a chunk that cannot go is halved. An undecided test keeps its chunk,
    so the result is always infeasible, and minimal if every test was decided in time. The filter is from
    J. W. Chinneck and E. W. Dravnieks, Locating minimal infeasible constraint sets in linear programs,
    ORSA Journal on Computing 3(2), 1991, 157-168.
    """
    kept, waiting = list(items), [list(items)]
    while waiting and not effort.spent:
        chunk = waiting.pop()
        gone = set(chunk)
        rest = [each for each in kept if each not in gone]
        if chunk and status(rest) == "INFEASIBLE":
            kept = rest
        elif len(chunk) > 1:
            waiting += [chunk[len(chunk) // 2 :], chunk[: len(chunk) // 2]]
    return kept


class _FeasibilityOracle:
    """Says whether some activities have a plan under some assumptions, and remembers each answer."""

    def __init__(self, question: Question, effort: Effort) -> None:
        self.subproblems, self.effort = Subproblems(question), effort
        self.all_assumptions: list[Assumption] = []
        self.by_counting = False
        self._known: dict[Hashable, SearchStatus] = {}

    def posed(self, activities: Sequence[str], assumptions: Collection[Assumption]) -> Posed:
        kept = set(assumptions)
        return self.subproblems.pose(activities, [each for each in self.all_assumptions if each not in kept])

    def status(self, activities: Sequence[str], assumptions: Collection[Assumption] = ()) -> SearchStatus:
        key = frozenset(activities), frozenset(self.all_assumptions).difference(assumptions)
        if not activities:
            return "OPTIMAL"
        if key not in self._known and not self.effort.spent:
            posed = self.posed(activities, assumptions)
            if self.by_counting:
                self._known[key] = "INFEASIBLE" if shortage(posed) else "UNKNOWN"
            else:
                self._known[key] = self.effort.share(1 / 3).any_plan(posed, PROBE_WORK).status
        return self._known.get(key, "UNKNOWN")

    def confirm(self, activities: list[str], assumptions: list[Assumption]) -> bool:
        """Whether the core is minimal: without any one member, a plan exists. A member that turns out to
        be unnecessary is removed from its list."""
        members: list[str | Assumption] = [*activities, *assumptions]
        minimal = True
        for member in members:
            status = self.status(
                [a for a in activities if a != member], [s for s in assumptions if s != member]
            )
            if status == "INFEASIBLE":
                activities.remove(member) if isinstance(member, str) else assumptions.remove(member)
                return self.confirm(activities, assumptions)
            minimal = minimal and status != "UNKNOWN"
        return minimal


def find_core(question: Question, effort: Effort, located: set[str] | None = None) -> Core:
    """The question must be known to have no plan. Every step keeps a proof, so running out of time only
    leaves the answer larger."""
    problem, oracle = question.posed.problem, _FeasibilityOracle(question, effort)
    start = located or locate(question, effort.share(0.4)) or _relevant(problem)
    if len(start) <= FEW and oracle.status(sorted(start)) not in ("INFEASIBLE", "UNKNOWN"):
        raise InternalError(f"{names(sorted(start))} were taken to have no plan, and have one")
    in_trouble = troubled(problem)
    activities = sorted(start, key=lambda name: (name in in_trouble, name))
    counted = shortage(oracle.posed(activities, ()))
    oracle.by_counting = counted is not None and len(counted.needing) > FEW
    if not oracle.by_counting:
        activities = minimal_core(activities, oracle.status, effort.share(0.6))
    oracle.all_assumptions = list(Assumptions(question, activities, one_by_one=len(activities) <= FEW))
    assumptions = minimal_core(oracle.all_assumptions, lambda kept: oracle.status(activities, kept), effort)
    minimal = len(activities) <= FEW and oracle.confirm(activities, assumptions)
    activities.sort(key=lambda name: (sorted(problem.jobs[name].base.starts), name))
    # A sum must follow from the causes named, and is stated for things as they are, with nothing lifted.
    if counted := shortage(oracle.posed(activities, assumptions)):
        counted = shortage(oracle.subproblems.pose(activities), counted.pool)
    conflict = Conflict(
        activities=tuple(activities),
        summary=_summary([problem.jobs[name] for name in activities], problem),
        causes=tuple(_worded(assumptions, problem.say)),
        shortage=counted.sentence if counted else None,
        minimal=minimal,
    )
    return Core(tuple(activities), tuple(assumptions), conflict)


def _summary(jobs: Sequence[Job], problem: Problem) -> str:
    def described(job: Job) -> str:
        facts = []
        if job.base.parts and (job.activity.plenary or job.state == "fixed"):
            what = "a plenary" if job.activity.plenary else "over" if job.ended else "under way"
            facts.append(f"{what}, {problem.say.span(*job.extent(job.base))}")
        elif job.may.pause and job.changeable and job.mode.duration >= (1 if job.task else DAY):
            facts.append(f"{length_text(job, job.mode.duration, problem)} of work")
        else:
            length = "a milestone" if job.task and not job.mode.duration else duration_text(job.mode.duration)
            facts.append("cancelled" if job.state == "cancelled" else length)
        return f"{problem.say.name(job.id)} ({', '.join(facts)})"

    return names(map(described, jobs), 8)


def _worded(assumptions: Sequence[Assumption], say: Say) -> Iterator[Cause]:
    """What happened, what was asked, what was promised, then the limits, with like ones joined."""
    order = ("incident", "request", "promise", "limit")
    ranked = sorted(assumptions, key=lambda each: order.index(each.kind))
    for (kind, rule), run in groupby(ranked, key=lambda each: (each.kind, each.rule)):
        members = list(run)
        if kind == "limit" and rule in FORBIDDEN_WORDS:
            ids = tuple(name for each in members for name in each.subjects)
            words = f"{say.names(ids)} {FORBIDDEN_WORDS[rule]}"
            yield Cause(kind=kind, rule=rule, subjects=ids, sentence=words)
        elif rule == "unavailable" and len(members) > 3:
            alike: dict[str, list[str]] = {}
            for each in members:
                alike.setdefault(each.complement, []).append(each.subjects[0])
            for state, lost in alike.items():
                words = f"{say.resources(lost)} {'are' if lost[1:] else 'is'} {state}"
                yield Cause(kind=kind, rule=rule, subjects=tuple(lost), sentence=words)
        elif kind == "limit" and rule == "after" and (chain := _chain(members)):
            said = list(map(say.name, chain))
            if len(said) > LONGEST_CHAIN:
                said[3:-2] = [f"{len(said) - 5} more"]
            words = f"each waits for the one before: {', '.join(said)}"
            yield Cause(kind=kind, rule=rule, subjects=tuple(chain), sentence=words)
        elif kind == "limit" and rule == "after" and len(members) > 3:
            ids = tuple(dict.fromkeys(name for each in members for name in each.subjects))
            words = "; ".join(
                f"{say.name(each.subjects[0])} {each.complement}" if n else each.sentence
                for n, each in enumerate(members)
            )
            yield Cause(kind=kind, rule=rule, subjects=ids, sentence=words)
        else:
            yield from (each.cause() for each in members)


def _chain(links: Sequence[Assumption]) -> list[str]:
    """The activities in order, if these links, which must have no lag, form one line."""
    following = {each.subjects[1]: each.subjects[0] for each in links}
    chain = sorted(following.keys() - following.values())[:1]
    while chain and chain[-1] in following:
        chain.append(following[chain[-1]])
    is_line = {(later, earlier) for earlier, later in pairwise(chain)} == {each.subjects for each in links}
    return chain if len(links) > 1 and is_line and not any(each.lag for each in links) else []
