"""What custom calls and other dialects mean in plain StableHLO, one family a file."""
