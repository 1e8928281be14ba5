"""What a program costs to run, estimated without running it."""
