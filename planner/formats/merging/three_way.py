"""Three versions of a commitments file, as data under the same ids, merged key by key."""

from typing import Any
from zoneinfo import ZoneInfo

from planner.formats.merging.choices import Choices, MergeConflict
from planner.formats.merging.references import SECTIONS, Data, referrers
from planner.model.timetable import ROOM
from planner.schedule.differences import value_text

UNKNOWN = object()
"""In the base, a value of which there is no record."""
_SETS = ("tags", "features", "without", "activities", "attends", "needs", "rooms", "resources")
_STATED = ("title", "start", "duration", "room", "parked", "uses")
"""What a source says of an activity. The rest is guessed by the import, or added by the owner."""
_GUESSED = ("weight", "plenary", "may", "calendar", "unconfirmed", "rank", "usual_gap", "inside")
_LEARNT = {"resources": ("seats", "features", "email"), "activities": ("audience",)}
"""A source that no longer gives one of these has not made it untrue."""


def stand_in_base(mine: Data, theirs: Data) -> Data:
    """With no record of the last import, whatever differs in the schedule could be either side's change."""
    base = {key: value for key, value in theirs.items() if key not in SECTIONS}
    for section in SECTIONS:
        own = mine.get(section, {})
        base[section] = {id: entry for id, entry in theirs.get(section, {}).items() if id in own}
    for id, entry in mine.get("activities", {}).items():
        new = base["activities"].get(id, {"title": UNKNOWN})
        unknown = {key: UNKNOWN for key in _STATED if entry.get(key) != new.get(key)}
        if new.get("uses", {}).items() <= entry.get("uses", {}).items() and not _lost(entry, new, mine):
            unknown.pop("uses", None)
        base["activities"][id] = new | unknown
    return base


def _lost(entry: Data, new: Data, mine: Data) -> bool:
    """Whether the file has a person on this activity whom the source does not."""
    extra = entry.get("uses", {}).keys() - new.get("uses", {}).keys()
    return any(not mine["resources"][id].keys() & {"kind", "units"} for id in extra)


def _same(first: Data, second: Data) -> bool:
    return first == second or {**first, "was": None} == {**second, "was": None}


class ThreeWay:
    def __init__(self, base: Data, mine: Data, theirs: Data, choices: Choices) -> None:
        self.base, self.mine, self.theirs, self.choices = base, mine, theirs, choices
        self.zone = ZoneInfo(mine.get("timezone", "UTC"))
        self.overruled: list[str] = []
        """The import's new guesses that give way to the owner's edits."""
        self.learnt: dict[tuple[str, str], Data] = {}
        self.lingering: dict[tuple[str, str], Data] = {}
        """Entries that the source has dropped and the file still needs, with what marks them so."""

    def merged(self) -> Data:
        versions = self.base, self.mine, self.theirs
        keys = dict.fromkeys(key for each in versions[1:] for key in each if key not in SECTIONS)
        result = {key: self._value((key,), *(each.get(key) for each in versions)) for key in keys}
        result["date"] = result.get("date") or self.mine.get("date")  # The owner's times may lean on it.
        dropped = []
        for section in SECTIONS:
            base, mine, theirs = (each.get(section, {}) for each in versions)
            theirs = theirs or (base if section == "roster" else {})
            entries = {
                id: self._entry(section, id, base.get(id), mine.get(id), x) for id, x in theirs.items()
            }
            entries |= {id: each for id, each in mine.items() if id not in theirs}
            result[section] = {id: each for id, each in entries.items() if each is not None}
            dropped += [(section, id) for id in mine if id in base and id not in theirs]
        # What names an entry is settled before that entry is.
        for section in reversed(SECTIONS):
            if gone := [id for name, id in dropped if name == section]:
                self._drop(result, section, gone)
        self._close_references(result)
        return {key: value for key, value in result.items() if value is not None}

    def _title(self, section: str, id: str) -> str | None:
        entry = self.mine.get(section, {}).get(id) or self.theirs.get(section, {}).get(id, {})
        title: str | None = entry.get("title")
        return title

    def _takes_source(self, section: str, id: str, clause: str) -> bool:
        title = self._title(section, id)
        named = f'"{title}" ({id})' if title and title != id else f'"{id}"'
        return self.choices.takes_source(
            MergeConflict(subject=id, kind="edit", message=f"{named}: {clause}"), title
        )

    def _text(self, value: Any) -> str:
        if isinstance(value, dict) and set(value.values()) == {1}:
            value = sorted(value)
        return "none" if value is None else value_text(value, self.zone)

    def _entry(self, section: str, id: str, base: Data | None, mine: Data | None, theirs: Data) -> Any:
        if mine is None:
            if base is None:
                return theirs
            changed = [key for key in _STATED if section == "activities" and base.get(key) != theirs.get(key)]
            clause = f"you deleted it, and the source has changed its {', '.join(changed)}"
            return theirs if changed and self._takes_source(section, id, clause) else None
        learnt = {key: base[key] for key in _LEARNT.get(section, ()) if base and key in base.keys() - theirs}
        if learnt:
            self.learnt[section, id] = learnt
        return self._value((section, id), base or {}, mine, learnt | theirs) or {}

    def _value(self, path: tuple[str, ...], base: Any, mine: Any, theirs: Any) -> Any:
        if theirs in (base, mine):
            return mine
        if mine == base:
            return theirs
        if all(isinstance(each, dict | None) for each in (base, mine, theirs)):
            base, mine, theirs = base or {}, mine or {}, theirs or {}
            found = {
                k: self._value((*path, k), base.get(k), mine.get(k), theirs.get(k)) for k in mine | theirs
            }
            return {key: value for key, value in found.items() if value is not None} or None
        if path[-1] in _SETS and all(isinstance(each, list | None) for each in (base, mine, theirs)):
            base, mine, theirs = base or [], mine or [], theirs or []
            both = dict.fromkeys([*theirs, *mine])
            return [x for x in both if x not in base or (x in mine and x in theirs)] or None
        if len(path) < 3 or path[0] == "commitments" or path[2] in _GUESSED or _opened(path, mine):
            self.overruled.append(".".join(path))
            return mine
        was = "" if base is UNKNOWN else f"was {self._text(base)}; it "
        clause = (
            f"its {'.'.join(path[2:])} {was}is {self._text(mine)} here and {self._text(theirs)} in the source"
        )
        return theirs if self._takes_source(path[0], path[1], clause) else mine

    def _drop(self, result: Data, section: str, ids: list[str]) -> None:
        entries = result[section]
        gone = {id: entries.pop(id) for id in ids}
        if section == "activities":
            self._leave_guessed_commitments(result, set(ids))
        named = referrers(result, section) if section in ("activities", "resources") else {}
        for id, entry in gone.items():
            base, by = self.base[section][id], named.get((section, id))
            if _same(entry, base) and not by:
                continue
            if section == "activities":
                if not self._gives_up(id, entry, base, by):
                    entries[id] = entry
                elif by:
                    self.lingering[section, id] = {"parked": True}
            elif section == "resources":
                unused = entry.get("kind") == ROOM and (not by or by[0] != "activities")
                self.lingering[section, id] = {"unconfirmed": True} if unused else {}
            else:
                entries[id] = entry
            if (section, id) in self.lingering:
                entries[id] = entry | self.lingering[section, id]

    def _gives_up(self, id: str, entry: Data, base: Data, by: tuple[str, str] | None) -> bool:
        if entry.get("parked") and (by or not _same(entry, base)):
            self.lingering["activities", id] = {"parked": True}
            return True
        if by and by[0] == "roster" and _same(entry, base):
            return True
        if UNKNOWN in base.values():
            return self._takes_source("activities", id, "it is here, and not in the source")
        edited = [key for key in entry | base if key != "was" and entry.get(key) != base.get(key)]
        why = (
            f"you edited its {', '.join(edited)}" if edited or not by else f"{by[1]}, under {by[0]}, names it"
        )
        return self._takes_source("activities", id, f"the source has dropped it, and {why}")

    def _leave_guessed_commitments(self, result: Data, gone: set[str]) -> None:
        """A commitment that the import made, even an edited one, lets go of what the source drops."""
        for id in result["commitments"].keys() & self.base.get("commitments", {}).keys():
            promise, listed = result["commitments"][id], self.base["commitments"][id].get("activities", ())
            left = [x for x in promise.get("activities", ()) if x not in gone or x not in listed]
            if left:
                result["commitments"][id] = promise | {"activities": left}

    def _close_references(self, result: Data) -> None:
        """What comes in from the source may name entries that the owner has deleted."""
        activities, resources = result["activities"], result["resources"]
        for section, key in (("commitments", "activities"), ("roster", "attends"), ("activities", "after")):
            named = activities.keys() | result.get("phases", {}).keys() if key == "after" else activities
            for id, entry in list(result[section].items()):
                if any(name not in named for name in entry.get(key, ())):
                    left = [name for name in entry[key] if name in named]
                    result[section][id] = entry | {
                        key: {x: entry[key][x] for x in left} if key == "after" else left
                    }
                    if section == "commitments" and not left:
                        del result[section][id]
        for id, entry in activities.items():
            if entry.get("inside", id) not in activities:
                entry = activities[id] = entry | {"inside": None}
            if (without := entry.get("may", {}).get("without")) and not set(without) <= set(
                entry.get("uses", ())
            ):
                left = [name for name in without if name in entry.get("uses", ())]
                activities[id] = entry | {"may": entry["may"] | {"without": left or None}}
        for entries in (activities, resources):
            for id, entry in entries.items():
                if not entries.keys().isdisjoint(entry.get("was", ())):  # An old id is in use again.
                    entries[id] = entry | {"was": [old for old in entry["was"] if old not in entries]}
        known = self.theirs.get("resources", {})
        if known.keys() <= resources.keys():
            return
        while missing := {id for _, id in referrers(result, "resources")} & (known.keys() - resources.keys()):
            resources |= {id: known[id] for id in sorted(missing)}


def _opened(path: tuple[str, ...], mine: Any) -> bool:
    return path[2] == "available" and mine is None
