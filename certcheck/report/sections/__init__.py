"""The wording of a report, a file a topic. Each function turns part of a result into a section."""
