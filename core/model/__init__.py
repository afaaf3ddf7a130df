"""The records that every source produces and every front end shows.

Times are seconds since the epoch.
"""
