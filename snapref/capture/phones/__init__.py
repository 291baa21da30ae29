"""Phones whose browsers are cameras, microphones and buzzers. `snapref.screen.phones` talks to them."""
