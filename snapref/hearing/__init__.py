"""Turns sound into calls (which words, when and by whom) and impacts."""

from snapref.hearing.listener import Listener
from snapref.hearing.process import HearingStopped, ListenerProcess
from snapref.hearing.reports import NARROW_BAND, HeardCall, Impact, Report
from snapref.hearing.sample_check import is_like, is_word
from snapref.hearing.speaker.checks import MicrophoneCheck, check_microphone, too_alike
from snapref.hearing.speaker.identify import Lesson
from snapref.hearing.speaker.samples import cut_shouts, is_noise
from snapref.hearing.words.engine import Engine, check_words, choose_engine
from snapref.hearing.words.vocabulary import sounds_like_a_call
from snapref.hearing.words.vosk_model import VOSK_OFFER, fetch_vosk_model, vosk_model_folder

__all__ = [
    "NARROW_BAND",
    "VOSK_OFFER",
    "Engine",
    "HeardCall",
    "HearingStopped",
    "Impact",
    "Lesson",
    "Listener",
    "ListenerProcess",
    "MicrophoneCheck",
    "Report",
    "check_microphone",
    "check_words",
    "choose_engine",
    "cut_shouts",
    "fetch_vosk_model",
    "is_like",
    "is_noise",
    "is_word",
    "sounds_like_a_call",
    "too_alike",
    "vosk_model_folder",
]
