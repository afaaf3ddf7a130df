"""English words that frame a question without saying what it is about."""

STOP_WORDS = frozenset(
    """
    a about after again all also am an and any are as at be because been before being both but by
    can could d did didn do does doesn doing don done during each earlier ever for from get got had
    has have having he her here hers him his how i if in into is isn it its just ll m many me might
    more most much must my no nor not now of off on once only or other our ours out over please
    previously re remember remind s same she should so some such t than that the their them then
    there these they this those through to too under until up us ve very was wasn we were what when
    where whether which while who whom whose why will with would you your yours
    """.split()
)

EVERYDAY_WORDS = frozenset(
    """
    add ahead app better bug build change changes check code commit continue create done error
    errors explain fail failed failing fails file files find fix fixed function go good help issue
    keep know last let like line look looks make need new next ok okay problem project push remove
    run running see show sure tell test tests thanks thing think time try update use used using
    want way work working works write wrong yes
    """.split()
)
"""Words of any request to a coding agent."""
