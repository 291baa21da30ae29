"""What a game leaves behind: its log, table, photo finishes and video."""

from snapref.recording.clip import save_clip
from snapref.recording.finish import Footage, Onset, PhotoFinish, Still
from snapref.recording.folder import Recording, recordings, recordings_folder, resumable
from snapref.recording.records import FamilyRecords, Record, family_records

__all__ = [
    "FamilyRecords",
    "Footage",
    "Onset",
    "PhotoFinish",
    "Record",
    "Recording",
    "Still",
    "family_records",
    "recordings",
    "recordings_folder",
    "resumable",
    "save_clip",
]
