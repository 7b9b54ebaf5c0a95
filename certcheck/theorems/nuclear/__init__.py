"""Proofs for the nuclear norm."""
