"""What `--describe` and `hlo_opt.describe` say about a program."""
