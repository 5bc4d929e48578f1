"""From the text of one option, such as "keynote=15m", to the fact that it states."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from datetime import date, timedelta
from typing import TypeVar

from planner.documents.plan import Situation
from planner.documents.scenario import Incident
from planner.documents.series import series_of
from planner.documents.views import ScheduleEntry
from planner.errors import BadInput
from planner.graph.facts import length_text
from planner.graph.faults import closest
from planner.graph.lookup import ambiguity, find_id, matches, spellings
from planner.graph.naming import Directory, Noun
from planner.model.arguments import argument
from planner.model.incident import (
    ALL_ROOMS,
    ActivityFact,
    CancelFact,
    Fact,
    Lateness,
    MoveFact,
    ReplaceFact,
    SwapFact,
)
from planner.model.job import Job
from planner.model.placement import Placement
from planner.model.time import (
    at,
    day_span,
    local,
    minutes_of,
    parse_clock,
    parse_duration,
    parse_lag,
    parse_time,
    reading_in,
)
from planner.model.timetable import ROOM, Activity, Resource
from planner.model.windows import Period, Window, expand, overlap, parse_window
from planner.schedule.history import in_force
from planner.schedule.resolve import resolve
from planner.schedule.review import schedule
from planner.schedule.trouble import Trouble

Value = TypeVar("Value")


class OptionReader:
    """Reads options against the schedule as it stands, gathering every mistake."""

    def __init__(self, situation: Situation, offered: Incident) -> None:
        self.event, self.problem = situation.event, resolve(situation, priced=False)
        self.mistakes: list[str] = []
        self.day: date | None = None
        """The day of the incident, on which a name that recurs is looked for."""
        offers = [*(stage.scenario for stage in in_force(situation.history)), situation.scenario]
        self._names = Directory(
            situation.event, [*(x.scenario for x in situation.history), situation.scenario, offered]
        ).names
        self.newcomers: dict[str, Activity | Resource] = {}
        """Talks and people that replace others, and that the file does not have."""
        self._on_offer = [*situation.event.resources, *(name for each in offers for name in each.resources)]

    def each(
        self, trouble: Trouble, option: str, read: Callable[[str], Value], day: date | None
    ) -> list[Value]:
        return self.read_all(trouble.values(option), option, read, day)

    def read_all(
        self, texts: Iterable[str], option: str, read: Callable[[str], Value], day: date | None
    ) -> list[Value]:
        values = []
        for text in texts:
            try:
                with self.event.reading(day):
                    values.append(read(text))
            except (ValueError, BadInput) as error:
                self.mistakes.append(f"{argument(option)}: {error}")
        return values

    def days(self, placements: Iterable[Placement]) -> set[date]:
        return set(map(self.problem.say.date, {part.start for each in placements for part in each.parts}))

    def today(self, clock: int) -> date | None:
        """The day that a bare time means: today if anything is on, else the event's date or only day."""
        days = self.days(job.base for job in self.problem.jobs.values())
        today = local(clock, self.event.timezone).date()
        return today if today in days else self.event.date or (days.pop() if len(days) == 1 else None)

    def now(self, text: str) -> int:
        """In a project, a date alone is the start of that day."""
        is_day = self.problem.project and re.fullmatch(r"\d{4}-\d\d-\d\d", text)
        return day_span(text)[0] if is_day else parse_time(text)

    def window(self, text: str, now: int) -> Period:
        """While the event is on, times without a day mean that day. "Mon-Sun 13:00-17:00" means each day."""
        window, zone = parse_window(text), self.event.timezone
        days = sorted(self.days(each for job in self.problem.jobs.values() for each in (*job.done, job.base)))
        today = local(now, zone).date()
        if not (window.weekdays and text.strip()[:1].isdigit() and days[1:] and days[0] <= today <= days[-1]):
            return window
        for day in (today - timedelta(days=1), today):
            if now < (end := at(day, window.end, zone)):
                return Period(at(day, window.start, zone), end)
        if today == days[-1]:
            return Period(at(today, window.start, zone), end)
        raise ValueError(
            f'{text} is over for today. Give the day, as in "{today + timedelta(days=1)} {text}"'
        )

    def resource(self, text: str) -> str:
        return self.find(text, "resource")

    def find(self, text: str, noun: Noun) -> str:
        if noun.startswith("activity") and (recurring := self.recurring(text, noun)):
            today = [job.id for job in recurring if self.day in self.days([job.last_placed])]
            if len(today) == 1:
                return today[0]
            raise BadInput(ambiguity(text, today or [job.id for job in recurring], self._names[noun]))
        return find_id(text, "room" if noun == "room or all" else noun, self._names[noun])

    def recurring(self, text: str, noun: Noun) -> list[Job]:
        """The occurrences of the series that it names, or the activities that share its title."""
        found = matches(text, self._names[noun])
        jobs = [self.problem.jobs[id] for id in found if id in self.problem.jobs]
        called = {
            series_of(job.id) if series_of(job.id) in job.activity.tags else job.activity.title or job.id
            for job in jobs
        }
        return jobs if jobs[1:] and len(jobs) == len(found) and len(called) == 1 else []

    def each_during(self, option: str, text: str, during: tuple[Window, ...]) -> list[str]:
        """The option once for each occurrence in these windows, if it names something that recurs."""
        name, sign, place = text.rpartition("=") if option == "move" else (text, "", "")
        recurring = [job for job in self.recurring(name, "activity or track") if job.base.parts]
        spans = {job.id: job.extent(job.base) for job in recurring}
        within = [id for id, span in spans.items() if expand(during, span, self.event.timezone)]
        if recurring and not within:
            self.mistakes.append(f'{argument(option)}: "{name}" is not on within {argument("during")}')
        return [f"{id}{sign}{place}" for id in within] if recurring else [text]

    def pair(self, text: str, noun: Noun, example: str) -> tuple[str, str]:
        """The id before the equals sign, and the text after it. A title may hold such a sign too."""
        splits = [(text[: sign.start()], text[sign.end() :].strip()) for sign in re.finditer("=", text)]
        if not splits or not splits[-1][1]:
            raise ValueError(f'say more, as in "{text.removesuffix("=")}={example}"')
        name, value = next(
            (each for each in reversed(splits) if matches(each[0], self._names[noun])), splits[-1]
        )
        return self.find(name, noun), value

    def late(self, text: str) -> Fact:
        if re.fullmatch(r"\+?\d+ ?(m|min|minutes|h)", text):
            text = f"{ALL_ROOMS}={text}"
        room, by = self.pair(text, "room or all", "15m")
        if not (minutes := parse_duration(by.removeprefix("+"))):
            raise ValueError("say by how much, such as 15m")
        return Lateness(late=room, by=minutes)

    def full(self, text: str) -> Fact:
        name, equals, count = text.rpartition("=")
        if not equals or matches(text, self._names["activity"]):
            return ActivityFact(activity=self.find(text, "activity"), full=True)
        if not re.fullmatch("[1-9][0-9]{0,5}", count.strip()):
            raise ValueError(f'"{count}" is not a number of people. Write "{name}=250", or "{name}" alone')
        return ActivityFact(activity=self.find(name, "activity"), audience=int(count), full=True)

    def cancel(self, text: str) -> Fact:
        return CancelFact(cancel=self.find(text, "activity or track"))

    def move(self, text: str) -> Fact:
        name, place = self.pair(text, "activity or track", "ROOM@14:30")
        room, sign, time = place.rpartition("@")
        if place in self._names["room"] or not (sign or re.match(r"\d+(:\d|-\d\d-| ?[ap]m$)", place.lower())):
            return MoveFact(move=name, room=self.find(place, "room"))
        # A time with no day is on its own day.
        own = [x for x in self.problem.jobs.values() if name in (x.id, x.activity.track, *x.base.rooms)]
        days = {self.problem.say.date(start) for job in own for start in job.last_placed.starts}
        with reading_in(self.event.timezone, days.pop()) if len(days) == 1 else nullcontext():
            return MoveFact(move=name, room=self.find(room, "room") if room else None, start=parse_time(time))

    def swap(self, text: str) -> Fact:
        name, other = self.pair(text, "activity or track", "OTHER")
        noun: Noun = "activity" if name in self.problem.jobs else "activity or track"
        return SwapFact(swap=name, other=self.find(other, noun))

    def replace(self, text: str) -> Fact:
        """A new title or name that resembles none in the file is a newcomer."""
        old, new = self.pair(text, "activity or person", "NEW")
        job, resource = self.problem.jobs.get(old), self.problem.resources.get(old)
        noun: Noun = "activity" if job else "resource" if resource else "activity or track"
        known, new = self._names[noun], unicodedata.normalize("NFC", new)
        if (
            matches(new, known)
            or closest(new, spellings(known))
            or not (job or (resource and not resource.kind))
        ):
            return ReplaceFact(replace=old, other=self.find(new, noun))
        if job:
            self.newcomers[new] = Activity(
                title=new, track=job.activity.track, duration=job.mode.duration, parked=True
            )
        else:
            self.newcomers[new] = Resource()
        return ReplaceFact(replace=old, other=new)

    def activity(self, text: str, example: str) -> tuple[ScheduleEntry, str]:
        name, equals, value = text.rpartition("=")
        if not equals:
            raise ValueError(f'say by how much, as in "{text}={example}"')
        (entry,) = schedule(self.problem, of=[self.problem.jobs[self.find(name, "activity")]])
        if not entry.parts:
            raise ValueError(
                f"{self.problem.say.name(entry.activity)} is not on the schedule. Use a scenario file"
            )
        return entry, value.strip().removeprefix("+")

    def delay(self, text: str) -> Fact:
        entry, when = self.activity(text, "15m")
        start = min(part.start for part in entry.parts)
        job = self.problem.jobs[entry.activity]
        if job.task and "w" in when.lower():
            calendar = job.clock(job.base) if job.may.pause else job.task.own_calendar
            ready = calendar.start_at(calendar.worked(minutes_of(start)) + parse_duration(when))
            return ActivityFact(activity=job.id, not_before=ready)
        if job.task and re.fullmatch(r"\d{4}-\d\d-\d\d", when):
            return ActivityFact(activity=job.id, not_before=day_span(when)[0])
        if ":" not in when and parse_clock(when) is None:
            return ActivityFact(activity=entry.activity, not_before=minutes_of(start) + parse_duration(when))
        with reading_in(self.event.timezone, start.date()):
            return ActivityFact(activity=entry.activity, not_before=parse_time(when))

    def overrun(self, text: str) -> Fact:
        entry, more = self.activity(text, "15m")
        job = self.problem.jobs[entry.activity]
        name = self.problem.say.name(job.id)
        if job.task and job.task.finished:
            raise ValueError(f"{name} has an actual_finish. If that is wrong, change it in the file")
        if job.task and re.fullmatch(r"\d{4}-\d\d-\d\d", more):
            more += " 24:00"
        if ":" in more:
            with reading_in(self.event.timezone, max(part.end for part in entry.parts).date()):
                return ActivityFact(activity=job.id, duration=job.worked + _work_until(job, parse_time(more)))
        minutes = parse_lag(more) if job.task else parse_duration(more)
        if job.may.pause and re.search("(?<!w)d", more.lower()):
            raise ValueError(
                f"{name} pauses outside working hours, so {more} could be days of work or of the calendar. "
                "Give working days or hours, such as 3wd or 8h"
            )
        if job.activity.elapsed and "w" in more.lower():
            raise ValueError(f"{name} runs round the clock. Give days or hours, such as 3d or 8h")
        if minutes < 0 and job.base.duration + minutes <= 0:
            raise ValueError(f"{name} has only {length_text(job, job.base.duration, self.problem)} left")
        return ActivityFact(
            activity=job.id, duration=parse_duration(job.worked + job.base.duration + minutes)
        )

    def offer(self, text: str) -> tuple[str, Resource]:
        name, equals, seats = (part.strip() for part in text.partition("="))
        if not name or (equals and not re.fullmatch("[1-9][0-9]{0,5}", seats)):
            raise ValueError(f'"{text}" is not a room and its seats. Write Annex, or Annex=80')
        name = unicodedata.normalize("NFC", name)
        if taken := [each for each in self._on_offer if each.casefold() == name.casefold()]:
            raise ValueError(f'"{taken[0]}" is already there, and plans use it whenever it is available')
        return name, Resource(kind=ROOM, seats=int(seats) if equals else None)


def _work_until(job: Job, end: int) -> int:
    start = max(job.base.starts)
    if end <= start:
        raise ValueError(f"{job.id} cannot end before it starts")
    return sum(overlap(span, (start, end)) for span in job.spans(start, end - start))
