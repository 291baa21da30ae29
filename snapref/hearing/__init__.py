"""Turns sound into calls (which words, when and by whom) and impacts."""

from snapref.hearing.listener import Listener
from snapref.hearing.process import HearingStopped, ListenerProcess
from snapref.hearing.reports import HeardCall, Impact, Report
from snapref.hearing.speaker.samples import cut_shouts, too_alike
from snapref.hearing.words.engine import Engine, check_words, choose_engine
from snapref.hearing.words.vocabulary import sounds_like_a_call
from snapref.hearing.words.vosk_model import VOSK_OFFER, fetch_vosk_model, vosk_model_folder

__all__ = [
    "VOSK_OFFER",
    "Engine",
    "HeardCall",
    "HearingStopped",
    "Impact",
    "Listener",
    "ListenerProcess",
    "Report",
    "check_words",
    "choose_engine",
    "cut_shouts",
    "fetch_vosk_model",
    "sounds_like_a_call",
    "too_alike",
    "vosk_model_folder",
]
