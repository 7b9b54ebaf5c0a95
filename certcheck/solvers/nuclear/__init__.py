"""Searches for the nuclear norm. They see X as a `Sensor`."""
