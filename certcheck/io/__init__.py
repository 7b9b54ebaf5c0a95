"""Files and other tools' conventions."""
