"""The work on one input, from reading it to its report, for the command line and for Python."""
