"""Setting values in Project XML. Project skips an element that is out of the schema's order."""

from typing import Any

from lxml import etree

from planner.formats.frab.trees import NOT_XML
from planner.formats.ms_project.elements import children, text_of
from planner.model.time import local

NAMESPACE = "http://schemas.microsoft.com/project"
_ORDER = {
    "Project": "SaveVersion UID Name GUID Title Subject Category Company Manager Author CreationDate "
    "Revision LastSaved ScheduleFromStart StartDate FinishDate CalendarUID MinutesPerDay MinutesPerWeek "
    "StatusDate Calendars Tasks Resources Assignments",
    "Task": "UID GUID ID Name Active Manual Type IsNull CreateDate Contact WBS WBSLevel OutlineNumber "
    "OutlineLevel Priority Start Finish Duration DurationFormat Work Stop Resume ResumeValid EffortDriven "
    "Recurring OverAllocated Estimated Milestone Summary DisplayAsSummary Critical IsSubproject "
    "IsSubprojectReadOnly SubprojectName ExternalTask ExternalTaskProject EarlyStart EarlyFinish "
    "LateStart LateFinish StartVariance FinishVariance WorkVariance FreeSlack TotalSlack StartSlack "
    "FinishSlack FixedCost FixedCostAccrual PercentComplete PercentWorkComplete Cost OvertimeCost "
    "OvertimeWork ActualStart ActualFinish ActualDuration ActualCost ActualOvertimeCost ActualWork "
    "ActualOvertimeWork RegularWork RemainingDuration RemainingCost RemainingWork RemainingOvertimeCost "
    "RemainingOvertimeWork ACWP CV ConstraintType CalendarUID ConstraintDate Deadline "
    "IgnoreResourceCalendar PredecessorLink",
    "Assignment": "UID GUID TaskUID ResourceUID PercentWorkComplete ActualCost ActualFinish "
    "ActualOvertimeCost ActualOvertimeWork ActualStart ActualWork ACWP Confirmed Cost CostRateTable "
    "CostVariance CV Delay Finish FinishVariance Hyperlink HyperlinkAddress HyperlinkSubAddress "
    "WorkVariance HasFixedRateUnits FixedMaterial LevelingDelay LevelingDelayFormat LinkedFields "
    "Milestone Notes Overallocated OvertimeCost OvertimeWork PeakUnits RateScale RegularWork "
    "RemainingCost RemainingOvertimeCost RemainingOvertimeWork RemainingWork ResponsePending Start Stop "
    "Resume StartVariance Summary SV Units UpdateNeeded VAC Work WorkContour",
}
"""As far as the last element that we may have to insert."""


def _name(node: Any) -> str:
    return str(node.tag).rpartition("}")[2]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(int(value))
    return f"{value:g}" if isinstance(value, float) else NOT_XML.sub("", str(value))


def add(parent: Any, name: str, **values: object) -> Any:
    """A new element, with a child for each value."""
    node = etree.Element(str(parent.tag).removesuffix(_name(parent)) + name)
    order, index = _ORDER.get(_name(parent), "").split(), len(parent)
    if name in order:
        ahead = order[: order.index(name) + 1]
        index = max((number for number, each in enumerate(parent, 1) if _name(each) in ahead), default=0)
    if index:  # It takes its neighbours' indentation.
        node.tail, parent[index - 1].tail = parent[index - 1].tail, parent.text
    parent.insert(index, node)
    put(node, **values)
    return node


def child(parent: Any, name: str) -> Any:
    found = children(parent, name)
    return found[0] if found else add(parent, name)


def put(node: Any, **values: object) -> None:
    """A value of None changes nothing."""
    for name, value in values.items():
        if value is not None:
            child(node, name).text = _text(value)


def update(node: Any, **values: object) -> None:
    """Only those that it already states."""
    put(node, **{name: value for name, value in values.items() if children(node, name)})


def drop(node: Any, *names: str) -> None:
    for each in (found for name in names for found in children(node, name)):
        node.remove(each)


def next_number(nodes: list[Any], name: str) -> int:
    numbers = (text_of(node, name) for node in nodes)
    return 1 + max((int(number) for number in numbers if number.isdecimal()), default=0)


def moment_text(minute: int | None, timezone: str) -> str | None:
    return None if minute is None else f"{local(minute, timezone):%Y-%m-%dT%H:%M}:00"


def length_text(minutes: float) -> str:
    whole, seconds = divmod(round(minutes * 60), 60)
    return f"PT{whole // 60}H{whole % 60}M{seconds}S"
