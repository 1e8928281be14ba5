"""What several families of rules need to know about ops. Nothing here is a rule or a pass."""
