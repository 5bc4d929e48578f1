"""Other tools' files in and out, and the files of an applied plan."""

from planner.api.files.applied import applied_files
from planner.api.files.exporting import Exported, export_schedule
from planner.api.files.importing import Imported, import_schedule
from planner.api.files.schemas import commitments_schema, scenario_schema

__all__ = [
    "Exported",
    "Imported",
    "applied_files",
    "commitments_schema",
    "export_schedule",
    "import_schedule",
    "scenario_schema",
]
