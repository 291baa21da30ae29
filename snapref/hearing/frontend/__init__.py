"""From samples to voice activity, shouts and impacts."""
