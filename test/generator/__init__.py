"""Random valid StableHLO programs, and the properties that every pipeline must have on them.

Programs are written as text, without hlo_opt's builders, so that no fault is on both sides.
"""
