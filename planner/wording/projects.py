"""A project's plan as its planner reads it: the finish, the promises, the critical path and the float."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal

from planner.documents.project_views import Margin, ProjectView, Recovery, TaskView
from planner.documents.views import ChangeView, PlanView
from planner.model.money import show_money
from planner.model.time import duration_text, minutes_of
from planner.model.wording import capitalised, counted, day_name, moment_text, work_words

MISSED = "MISSED"
_BY_THE_CLOCK = timedelta(days=4)
"""A project no longer than this is told in hours, and not in working days."""
_MOST_MARGINS, _MOST_ON_PATH, _MOST_FLOATS = 6, 5, 3


def has_moved(task: TaskView) -> bool:
    return (task.start, task.end) != (task.start_before, task.end_before)


@dataclass(frozen=True)
class ProjectWords:
    plan: PlanView
    project: ProjectView

    @cached_property
    def by_the_clock(self) -> bool:
        first = min((task.start for task in self.project.tasks), default=self.project.finish)
        return self.project.finish_before - first <= _BY_THE_CLOCK and not self._in_whole_days

    @property
    def _in_whole_days(self) -> bool:
        return bool(self.project.late) and not self.project.late % self.project.workday

    def length(self, minutes: int) -> str:
        return duration_text(abs(minutes)) if self.by_the_clock else work_words(minutes, self.project.workday)

    def when(self, moment: datetime, beside: datetime | None = None) -> str:
        """With its year unless `beside` gives that, and its time if both are on one day."""
        style = "short" if beside and beside.year == moment.year else "year"
        if self.by_the_clock or (beside and beside != moment and beside.date() == moment.date()):
            return moment_text(moment, style=style)  # type: ignore[arg-type]
        return day_name(last_day(moment), style=style)  # type: ignore[arg-type]

    @property
    def finish(self) -> str:
        finish, before, late = self.project.finish, self.project.finish_before, self.project.late
        same_day = finish != before and finish.date() == before.date()
        when = moment_text(finish, style="year") if same_day else self.when(finish)
        if not any(task.start_before for task in self.project.tasks):
            return f"Finishes {when}."
        if not late:
            return f"Finishes {when}, with no working time lost."
        way = "later" if late > 0 else "sooner"
        # From Monday morning to Wednesday evening is three days, which the dates alone would belie.
        if self._in_whole_days and finish.time() != before.time():
            style: Literal["short", "year"] = "short" if before.year == finish.year else "year"
            when, was = moment_text(finish, style="year"), moment_text(before, style=style)
        else:
            was = self.when(before, finish)
        return f"Finishes {when}: {self.length(late)} {way} than {was}."

    @property
    def in_all(self) -> str:
        """If applied plans had already moved the finish."""
        project = self.project
        applied = self.plan.document.situation.history
        if not (applied and project.finish_published) or project.late_in_all == project.late:
            return ""
        published = self.when(project.finish_published, project.finish)
        if not project.late_in_all:
            return "That is the published finish."
        way = "later" if project.late_in_all > 0 else "sooner"
        return f"In all, that is {self.length(project.late_in_all)} {way} than the published {published}."

    def _standing(self, margin: int) -> str:
        if not margin:
            return "nothing to spare"
        return f"{self.length(margin)} {'to spare' if margin > 0 else 'late'}"

    def margin(self, margin: Margin) -> str:
        promise, before = margin.promise or margin.commitment, margin.margin_before
        now = self._standing(margin.margin)
        now = f"{MISSED}, {now}" if margin.margin < 0 else now
        was = "" if before in (None, margin.margin) else f" (was {self._standing(before or 0)})"
        return f"{promise}, due {self.when(margin.due, self.project.finish)}: {now}{was}."

    def margins(self, *, in_full: bool = False) -> list[str]:
        """The tightest first. One that is missed is always named."""
        done = {task.activity for task in self.project.tasks if task.state == "done"}
        ahead = sorted((x for x in self.project.margins if x.activity not in done), key=lambda x: x.margin)
        most = max(_MOST_MARGINS, sum(each.margin < 0 for each in ahead))
        if in_full or len(ahead) <= most + 1:
            return list(map(self.margin, ahead))
        rest = f"{len(ahead) - most:,} more promises have {self._standing(ahead[most].margin)}, or more."
        return [*map(self.margin, ahead[:most]), rest]

    @property
    def overdue(self) -> str:
        """Work that the recorded progress has fallen behind on can cost more than the incident does."""
        situation = self.plan.document.situation
        event, now = situation.event, situation.scenario.now
        if not (now and (event.status_date or any(each.has_progress for each in event.activities.values()))):
            return ""
        behind = [
            task.activity
            for task in self.project.tasks
            if task.state != "done"
            and (due := task.start_before if task.state == "to_do" else task.end_before)
            and minutes_of(due) < now
        ]
        if not behind:
            return ""
        return f"Overdue by the recorded progress, so still to do: {self.plan.say.names(behind, 3)}."

    def critical_path(self, *, in_full: bool = False) -> str:
        path = [self.plan.say.name(id) for id in self.project.critical_path]
        if len(path) > _MOST_ON_PATH and not in_full:
            path = [*path[:3], f"{len(path) - 4:,} more", path[-1]]
        return f"Critical path: {' → '.join(path)}." if path else ""

    def _lost(self, task: TaskView) -> int:
        """A task that slips further than the finish has used float, even if only a new order gave it any."""
        return max((task.slack_before or 0) - (task.slack or 0), task.late - max(0, self.project.late))

    def float_used(self, *, in_full: bool = False) -> str:
        """Of the tasks that had float, those with the least left come first."""
        tasks = (x for x in self.project.tasks if has_moved(x) and not x.milestone and x.slack is not None)
        if not (
            used := sorted((x.slack or 0, -lost, x.activity) for x in tasks if (lost := self._lost(x)) > 0)
        ):
            moved = any(task.start_before and has_moved(task) for task in self.project.tasks)
            return "It uses no float." if moved else ""
        said = [
            f"{self.plan.say.name(id)} {self.length(lost)}, leaving {self.length(left) if left else 'none'}"
            for left, lost, id in (used if in_full else used[:_MOST_FLOATS])
        ]
        more = f"; and {counted(len(used) - len(said), 'more task')}" if len(used) > len(said) else ""
        return f"Float used: {'; '.join(said)}{more}."

    def means(self, change: ChangeView) -> list[str]:
        """What it does to a task besides moving it."""
        said: list[str] = []
        if change.cancelled:
            return ["cancelled"]
        if change.alternative and "alternative" in change.remedies:
            said.append(f"done as {change.alternative}")
        if change.before and change.parts:
            was, now = {*change.before[0].uses}, {*change.parts[0].uses}
            if was != now:
                lost, gained = (self.plan.say.resources(sorted(each)) for each in (was - now, now - was))
                said.append(f"with {gained}{f' for {lost}' * bool(lost)}" if gained else f"without {lost}")
        return [*said, *change.manner]

    @property
    def other_changes(self) -> list[str]:
        means = ((change, self.means(change)) for change in self.plan.changes)
        return [
            f"{self.plan.say.name(change.activity)}: {', '.join(said)}." for change, said in means if said
        ]

    def _way(self, way: Recovery) -> str:
        say = self.plan.say
        if way.kind in ("rent", "extra_unit"):
            units = self.plan.document.situation.event.resources.get(way.subject)
            in_per_cent = units and isinstance(units.units, int) and units.units >= 100 and way.amount >= 100
            amount = way.amount // 100 if in_per_cent else way.amount
            return f"{'rent' if way.kind == 'rent' else 'find'} {amount:,} more {say.resource(way.subject)}"
        if way.kind == "stand_in":
            return f"find a stand-in for {say.resource(way.subject)}"
        if way.kind == "alternative":
            return f"do {say.name(way.subject)} as {way.detail}"
        return f"cut {self.length(way.amount)} from {say.name(way.subject)}"

    def recovery(self, way: Recovery) -> str:
        cost = "the file gives no price" if way.cost is None else "at no cost"
        cost = f"costs {show_money(way.cost, self.plan.currency)}" if way.cost else cost
        gain = f"wins {self.length(way.gain)}, finishing {self.when(way.finish, self.project.finish)}"
        return f"{capitalised(self._way(way))}: {gain}; {cost}."


def last_day(end: datetime) -> datetime:
    """Work that ends at midnight ends on the day before."""
    return end - timedelta(minutes=(end.hour, end.minute) == (0, 0))


def project_words(plan: PlanView) -> ProjectWords | None:
    return ProjectWords(plan, plan.project) if plan.project else None


def project_highlights(plan: PlanView, *, in_full: bool = False) -> list[str]:
    """The finish, each promise's margin, the critical path and the float used. Empty if it is no project."""
    if not (words := project_words(plan)):
        return []
    lines = [words.finish, *filter(None, [words.in_all]), *words.margins(in_full=in_full)]
    return [
        *lines,
        *filter(
            None, (words.overdue, words.critical_path(in_full=in_full), words.float_used(in_full=in_full))
        ),
    ]
