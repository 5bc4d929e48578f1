"""From a situation to a problem: the file, then each applied plan, then this incident and the clock."""

from collections.abc import Mapping
from dataclasses import replace

from planner.checker import check
from planner.documents.plan import Situation
from planner.model.incident import ActivityFact
from planner.model.job import Job
from planner.model.placement import Repair
from planner.model.windows import ALWAYS
from planner.rules import Rule
from planner.rules.problem import Key, Problem, Promise
from planner.schedule.bystanders import free_to_go_back, spare_bystanders
from planner.schedule.clock import settle
from planner.schedule.good_news import with_time_to_win
from planner.schedule.history import before_undone, withdrawn_plans
from planner.schedule.inside import keep_together
from planner.schedule.overrides import book_rooms, note_overrides, without_guessed_runs
from planner.schedule.own_moves import take_own_moves
from planner.schedule.reopening import lapsed_changes, not_yet_done, stops_sooner
from planner.schedule.replay import Replay
from planner.schedule.running_late import allow_running_late


def resolve(situation: Situation, *, priced: bool = True) -> Problem:
    """Unless `priced`, it says where everything is, but not what may run late or is a bystander."""
    problem = _resolve(situation, {}, priced)
    if not (reopened := not_yet_done(situation, problem)):
        return problem
    afresh = _resolve(situation, reopened, priced)
    hit = {name: first for name, first in reopened.items() if stops_sooner(name, afresh, problem)}
    return afresh if hit == reopened else _resolve(situation, hit, priced) if hit else problem


def _resolve(situation: Situation, reopened: Mapping[str, int], priced: bool) -> Problem:
    scenarios = [*(stage.scenario for stage in situation.history), situation.scenario]
    withdrawn = withdrawn_plans(scenarios)
    replay = Replay(situation, scenarios)
    lapsed, guessed = lapsed_changes(situation, reopened), situation.event.source is not None
    for number, stage in enumerate(situation.history):
        if stage.hash not in withdrawn:
            replay.take_facts(stage.scenario)
            if guessed and stage.scenario.own_moves:
                book_rooms(replay.draft, replay.resources, stage.changes)
        replay.take_plan(stage, lapsed[number], stage.hash in withdrawn)
        if stage.scenario.now and not stage.ahead and (replay.draft.now or 0) < stage.scenario.now:
            replay.excuse_begun(stage.scenario.now)
    for job in replay.jobs.values():
        job.held, job.recorded, job.refit, job.overran = job.base.duration, len(job.done), frozenset(), ()
        if job.task and job.base.parts:
            start, end = job.work_span(job.base)
            job.task.stood, job.task.stood_as = (job.begun_at or start, end), job.base
    replay.take_facts(situation.scenario)
    replay.take_clashes(situation.clashes)
    if replay.draft.now is not None:
        settle(replace(replay.draft), replay.draft.now, first_outage_counts=situation.prices is None)
    for fact in situation.scenario.incident:
        if isinstance(fact, ActivityFact) and fact.full:
            replay.jobs[fact.activity].may = replay.jobs[fact.activity].may._replace(cancel=False)
    take_own_moves(replay.draft, (*situation.scenario.own_moves, *situation.chosen))
    if guessed:
        for name, warning in book_rooms(replay.draft, replay.resources, replay.draft.asked).items():
            replay.jobs[name].overrides += (warning,)
    replay.finish()
    undone = resolve(before) if (before := before_undone(situation)) else None
    promises = _promises(situation, replay.jobs, withdrawn)
    if guessed and replay.draft.asked:
        promises = list(without_guessed_runs(replay.draft, promises))
    problem = keep_together(replace(replay.draft, promises=promises, undone=undone, reopened=reopened))
    points = problem.points
    trims = problem.project is None and any(job.may.trim for job in problem.jobs.values())
    if priced and (points.slip is not None or max(points.bystander, points.run) > 1 or trims):
        untouched = check(problem, Repair(dict(problem.asked)))
        allow_running_late(problem, untouched.violations)
        spare_bystanders(problem, untouched, free_to_go_back(situation))
    note_overrides(problem)
    return with_time_to_win(problem, situation.scenario.incident)


def _promises(situation: Situation, jobs: dict[str, Job], withdrawn: set[str]) -> list[Promise]:
    promises = []
    in_order: list[Job] = []
    waived: dict[str, dict[Key, int]] = {}
    for waiver in (
        each for stage in situation.history if stage.hash not in withdrawn for each in stage.waivers
    ):
        amounts = waived.setdefault(waiver.commitment, {})
        amounts[waiver.key] = max(waiver.amount, amounts.get(waiver.key, 0))
    for name, rule in sorted(situation.commitments.items()):
        if not isinstance(rule, Rule):
            continue
        chosen = [jobs[each] for each in rule.activities if each in jobs]
        if rule.select is not None or (rule.covers_all and not chosen):
            in_order = in_order or sorted(jobs.values(), key=lambda job: job.activity.start or ALWAYS[1])
            chosen += [job for job in in_order if rule.select is None or rule.select.matches(job.activity)]
        chosen = [job for job in chosen if job.state != "parked"]
        if not all(job.ended for job in chosen):
            ids = tuple(dict.fromkeys(job.id for job in chosen))
            promises.append(Promise(name, rule, ids, waived.get(name, {})))
    return promises
