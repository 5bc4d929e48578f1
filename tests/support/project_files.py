"""Small Project XML files of our own. Dates are days of June 2024, whose 3rd is a Monday."""

import json
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from lxml import etree

from planner.api.files import export_schedule
from planner.api.planning import plan
from planner.schedule.trouble import Trouble
from tests.support.schedules import ZONE, imported

FF, FS, SF, SS = range(4)
WORKING_DAY = 4800
"""As a lag, in tenths of a minute."""
needs_mpxj = pytest.mark.skipif(
    not (find_spec("mpxj") and shutil.which("java")), reason="MPXJ or Java is not installed"
)


def node(tag, *children, **fields):
    values = [f"<{key}>{value}</{key}>" for key, value in fields.items()]
    return f"<{tag}>{''.join([*values, *children])}</{tag}>"


def june(day, hour):
    return f"2024-06-{day:02}T{hour:02}:00:00"


def task(uid, name, first, last, days, *links, level=1, **more):
    """`first` and `last` are a day, or a day and an hour."""
    start, finish = (x if isinstance(x, tuple) else (x, hour) for x, hour in ((first, 8), (last, 17)))
    times = {"Start": june(*start), "Finish": june(*finish), "Duration": f"PT{days * 8:g}H0M0S"}
    return node("Task", *links, UID=uid, ID=uid, Name=name, OutlineLevel=level, **times, **more)


def link(uid, kind=FS, lag=0, format=7):
    return node("PredecessorLink", PredecessorUID=uid, Type=kind, LinkLag=lag, LagFormat=format)


def hours(*shifts):
    times = (node("WorkingTime", FromTime=f"{a:02}:00:00", ToTime=f"{b:02}:00:00") for a, b in shifts)
    return node("WorkingTimes", *times)


OFFICE = hours((8, 12), (13, 17))


def week(*working):
    """Days are counted from Sunday as 1."""
    days = (
        node("WeekDay", OFFICE * (x in working), DayType=x, DayWorking=int(x in working)) for x in range(1, 8)
    )
    return node("WeekDays", *days)


def period(first, last):
    return node("TimePeriod", FromDate=june(first, 0), ToDate=f"2024-06-{last:02}T23:59:00")


def days_off(first, last, **more):
    return node("Exceptions", node("Exception", period(first, last), **{"Type": 1} | more, DayWorking=0))


def calendar(uid, *parts, base=-1):
    return node(
        "Calendar", *parts, UID=uid, Name=f"c{uid}", IsBaseCalendar=int(base < 0), BaseCalendarUID=base
    )


STANDARD = calendar(1, week(2, 3, 4, 5, 6))


def resource(uid, name, *parts, **more):
    return node("Resource", *parts, **{"UID": uid, "ID": uid, "Name": name, "Type": 1, "MaxUnits": 1} | more)


def assignment(task, resource, days, *parts, units=1):
    ids = {"UID": 100 * task + max(0, resource), "TaskUID": task, "ResourceUID": resource}
    return node("Assignment", *parts, **ids, Units=units, Work=f"PT{days * 8 * units:g}H0M0S")


def project(*tasks, calendars=(STANDARD,), resources=(), assignments=(), **head):
    head = {"Title": "Shed", "StartDate": june(3, 8), "CalendarUID": 1, "MinutesPerDay": 480} | head
    lists = {"Calendars": calendars, "Tasks": tasks, "Resources": resources, "Assignments": assignments}
    whole = node("Project", *(node(tag, *entries) for tag, entries in lists.items()), **head)
    return whole.replace("<Project>", '<Project xmlns="http://schemas.microsoft.com/project">')


def read(content, name="p.xml", **options):
    return imported(name, content, timezone=ZONE, **options)


def replanned(**incident):
    return plan("event.yaml", trouble=Trouble(**{"now": "2024-06-03 07:00"} | incident)).best


def dates(view):
    """By title, as in "10 08-11 17": the day and the hour of its start and of its finish."""
    return {x.title: f"{x.start.day} {x.start:%H}-{x.end.day} {x.end:%H}" for x in view.project.tasks}


def applied_and_exported(run, view, output):
    if view.verdict != "PASS":
        assert run("approve", view.hash, "--as", "me", "--yes").exit_code == 0
    assert run("apply", view.hash).exit_code == 0
    return export_schedule("event.yaml", output)


def tasks_in(path):
    """By name, the text of each child element."""
    nodes = etree.parse(str(path)).iterfind("{*}Tasks/{*}Task")
    tasks = [{etree.QName(each).localname: each.text for each in task} for task in nodes]
    return {each["Name"]: each for each in tasks}


def planned_dates(view):
    """In the form that `as_mpxj_sees` gives."""
    return {x.activity: [f"{x.start:%Y-%m-%dT%H:%M}", f"{x.end:%Y-%m-%dT%H:%M}"] for x in view.project.tasks}


def as_mpxj_sees(*paths):
    """For each file, its tasks' dates by UID: as MPXJ has `read` them, and once `recalculated`.

    `moved` has the working minutes between the two, and `uneven` the stretches of work of each task that is
    split or contoured.
    """
    script = Path(__file__).with_name("mpxj_dates.py")
    done = subprocess.run([sys.executable, "-P", script, *paths], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])
