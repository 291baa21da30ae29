"""What a game leaves behind: its log, table, photo finishes and video."""

from snapref.recording.clip import save_clip
from snapref.recording.family_stats import FamilyRecords, Record, family_records
from snapref.recording.folder import Recording, recordings, recordings_folder, resumable
from snapref.recording.photo_finish import Footage, Onset, PhotoFinish, Still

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
