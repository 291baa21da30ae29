"""Short simulated games, kept as recordings under any names, with whatever the players tap."""

import json
from dataclasses import replace
from datetime import UTC, datetime

from snapref.arbiter.inputs import End
from snapref.diagnostics.case import case_of_recording
from snapref.engine import GameEngine
from snapref.formats.evidence_log import EvidenceRun, evidence_text, parse_evidence
from snapref.formats.log import Overrides
from snapref.recording import Recording
from snapref.recording.folder import Manifest
from snapref.recording.recorder import Recorder
from snapref.rules import Ruling
from training.evidence import Faults, Options, simulate


def clean_game(game="slapjack", flips=14, **changes):
    """Two careful players, senses that never fail, and several wins."""
    options = Options(game, players=2, seed=5, match_rate=0.5, miscall_rate=0, missed_rate=0, level_rate=0)
    return simulate(replace(options, most_flips=flips, faults=Faults.only(), **changes))


def wins_of(simulated):
    return [line for line in simulated.truth if isinstance(line, Ruling) and line.kind == "win"]


def keep(simulated, taps=(), texts=None, **manifest):
    """Plays the game into a recording. Each tap is a time and a function of the engine; `texts` renames things."""
    evidence = evidence_text([EvidenceRun(simulated.game, simulated.table, tuple(simulated.inputs))])
    for old, new in (texts or {}).items():
        evidence = evidence.replace(json.dumps(old), json.dumps(new))
    [run] = parse_evidence(evidence.encode(), "the game")
    engine, recorder, waiting = GameEngine(run.game, run.table), Recorder(0.0), list(taps)
    recorder.begin(run.game, Manifest(started=datetime(2026, 1, 1, tzinfo=UTC), **manifest))
    recorder.keep_table(run.table)
    recorder.start_run(engine.run(), engine.lines, engine.lines)
    for report, item in zip(simulated.reports, run.inputs, strict=True):
        while waiting and (waiting[0][0] <= report.at or item == End()):
            t, tap = waiting.pop(0)
            tap(engine, t)
        engine.take(item)
    recorder.append(engine.entries, engine.lines[1:])
    recorder.close()
    return Recording(recorder.recording.folder)


def case_of(recording):
    return case_of_recording(recording, Overrides(), None)
