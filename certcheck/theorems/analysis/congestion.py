"""The least congestion of a flow, max |flow|/capacity, in rational arithmetic."""

from collections import defaultdict
from fractions import Fraction

from certcheck.numerics.rational import TooLargeError

_MOST_VISITS = 1_000_000  # of an edge: a few seconds


class _Network:
    """A flow within level·capacity, and the excess that this leaves at each node."""

    def __init__(self, ends: list[tuple[int, int]], capacities: list[Fraction], flows: list[Fraction], level: Fraction):
        self.capacities, self.level, self.visits = capacities, level, 0
        self.flows = [max(-level * room, min(flow, level * room)) for flow, room in zip(flows, capacities, strict=True)]
        self.excess: dict[int, Fraction] = defaultdict(Fraction)
        self.exits: dict[int, list[tuple[int, int, int]]] = defaultdict(list)  # edge, direction, far end
        for edge, (head, tail) in enumerate(ends):
            self.exits[head].append((edge, 1, tail))
            self.exits[tail].append((edge, -1, head))
            if cut := flows[edge] - self.flows[edge]:
                self.excess[head] += cut
                self.excess[tail] -= cut

    def room(self, edge: int, direction: int) -> Fraction:
        return self.level * self.capacities[edge] - direction * self.flows[edge]

    def relieve(self, source: int) -> None:
        """Send excess along a shortest path with room. With no such path, raise the level to what the cut needs."""
        arrivals: dict[int, tuple[int, int, int]] = {}
        reached = [source]
        for node in reached:
            if self.excess[node] < 0:
                self._push(source, node, arrivals)
                return
            self.visits += len(self.exits[node])
            for edge, direction, far in self.exits[node]:
                if far != source and far not in arrivals and self.room(edge, direction) > 0:
                    arrivals[far] = edge, direction, node
                    reached.append(far)
        inside = set(reached)
        cut = sum(self.capacities[edge] for node in reached for edge, _, far in self.exits[node] if far not in inside)
        self.level += Fraction(sum(self.excess[node] for node in reached), cut)

    def _push(self, source: int, sink: int, arrivals: dict[int, tuple[int, int, int]]) -> None:
        path, node = [], sink
        while node != source:
            edge, direction, node = arrivals[node]
            path.append((edge, direction))
        amount = min(self.excess[source], -self.excess[sink], *(self.room(*step) for step in path))
        for edge, direction in path:
            self.flows[edge] += direction * amount
        self.excess[source] -= amount
        self.excess[sink] += amount


def least_congested(
    ends: list[tuple[int, int]], capacities: list[Fraction], flows: list[Fraction], floor: Fraction
) -> list[Fraction]:
    """A flow that meets the same demands, whose congestion is the least possible or else at most `floor`.

    A positive flow leaves the first of an edge's ends. The level only ever rises to a cut's demand over its capacity,
    which no flow can beat. Raises TooLargeError.
    """
    network = _Network(ends, capacities, flows, floor)
    for source in list(network.excess):
        while network.excess[source] > 0:
            if network.visits > _MOST_VISITS:
                raise TooLargeError
            network.relieve(source)
    return network.flows
