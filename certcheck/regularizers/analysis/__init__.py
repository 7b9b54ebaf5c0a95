"""Penalties of the form Σⱼwⱼ‖Dⱼβ‖₂ (Example 5.1)."""
