"""Plays a scenario many times with the user's agent in a seat, and audits the logs by the ordinary path.

`plan.py` lists the runs, `table.py` is one run, `games/` holds the rules, and `trial.py` plays and audits them all.
"""
