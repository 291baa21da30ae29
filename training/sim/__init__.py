"""A simulator that films whole games and knows their true logs. See docs/simulator.md."""
