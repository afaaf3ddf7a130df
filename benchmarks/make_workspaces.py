"""Gives a generated history 50 workspaces with four rules each, which between them match it all."""

from itertools import cycle, product

from make_history import CUSTOMERS, PARTS

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.workspaces.rules import Rule

projects = cycle(product(CUSTOMERS, PARTS))
wanted = []
for number in range(50):
    (customer, part), (other_customer, other_part) = next(projects), next(projects)
    rules = [
        Rule("folder", f"/home/dev/src/{customer}-{part}"),
        Rule("folder", f"**/{other_customer}-{other_part}*"),
        Rule("repo", f"{customer}/*"),
        Rule("branch", f"release/{number}.*"),
    ]
    wanted.append((f"Workspace {number}", rules))
Hangar().workspaces.create_with_rules(wanted)
