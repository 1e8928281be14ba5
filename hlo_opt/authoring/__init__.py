"""Tools for whoever writes or debugs a rewrite."""
