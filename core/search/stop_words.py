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
