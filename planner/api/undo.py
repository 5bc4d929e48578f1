"""The way back from an applied plan."""

from dataclasses import replace

from planner.api.inputs import Inputs, settled
from planner.documents.plan import Situation
from planner.documents.resolve import resolve
from planner.documents.scenario import Scenario
from planner.errors import Refused
from planner.model.incident import Withdrawal
from planner.model.placement import CANCELLED, Repair
from planner.render.text import SHORT_HASH


def _last_in_force(situation: Situation) -> int:
    """Undoing again goes one plan further back, as in an editor."""
    passed: set[str] = set()
    for index, stage in reversed(list(enumerate(situation.history))):
        withdrawn = {fact.withdraw for fact in stage.scenario.incident if isinstance(fact, Withdrawal)}
        if not withdrawn and stage.hash not in passed:
            return index
        passed |= withdrawn
    raise Refused(f"No applied plan is in force for {situation.event.name}, so there is nothing to undo.")


def way_back(inputs: Inputs) -> tuple[Inputs, Repair]:
    """The question with that plan withdrawn, and the repair that restores whatever has not yet begun."""
    history = inputs.situation.history
    index = _last_in_force(inputs.situation)
    stage = history[index]
    scenario = Scenario(
        name=f"Undo plan {stage.hash[:SHORT_HASH]}",
        now=inputs.scenario.now if inputs.scenario and not inputs.scenario.incident else None,
        incident=(Withdrawal(withdraw=stage.hash),),
    )
    inputs = settled(replace(inputs, scenario=scenario, scenario_path=None))
    before, jobs = resolve(Situation(event=inputs.event, history=history[:index])).jobs, inputs.problem.jobs
    changes = {}
    for name in (name for name in stage.changes if name in jobs and not jobs[name].started):
        if name not in before:
            changes[name] = CANCELLED  # It came with the incident, and goes with it.
        elif before[name].base.parts:
            changes[name] = before[name].base
    return inputs, Repair(changes)
